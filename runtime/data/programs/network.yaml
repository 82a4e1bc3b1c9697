# Programs that download, upload or log in to other machines.

curl, curlie:
  operands: url
  url: --url -x|--proxy --preproxy --doh-url --socks4 --socks4a --socks5 --socks5-hostname
  data: -d|--data --data-ascii --data-binary --data-urlencode --json -F|--form -H|--header --proxy-header --url-query
    --variable -w|--write-out --expand-data --expand-json --expand-form --expand-header
  upload: -T|--upload-file
  write: -o|--output -D|--dump-header -c|--cookie-jar --trace --trace-ascii --stderr --libcurl --etag-save --hsts
    --alt-svc
  target: --output-dir
  option-file: -K|--config
  read: -b|--cookie -E|--cert --key --cacert --netrc-file --etag-compare --proxy-cert --proxy-key --crlfile
    --pinnedpubkey --pubkey --proxy-cacert --proxy-crlfile --proxy-pinnedpubkey --random-file
  use: --unix-socket
  list: --capath --proxy-capath
  text: -X|--request -u|--user -U|--proxy-user -A|--user-agent -e|--referer -m|--max-time -r|--range -C|--continue-at
    -y|--speed-time -Y|--speed-limit -z|--time-cond -Q|--quote -P|--ftp-port -t|--telnet-option --data-raw --form-string
    --retry --connect-timeout --retry-delay --retry-max-time --max-redirs --max-filesize --limit-rate --resolve
    --connect-to --interface --proto --proto-redir --noproxy --oauth2-bearer --aws-sigv4 --ciphers --tls-max --mail-from
    --mail-rcpt --cert-type --create-file-mode --curves --delegation --dns-interface --dns-ipv4-addr --dns-ipv6-addr
    --dns-servers --engine --expect100-timeout --ftp-account --ftp-alternative-to-user --ftp-method --ftp-ssl-ccc-mode
    --happy-eyeballs-timeout-ms --hostpubmd5 --hostpubsha256 --keepalive-time --key-type --krb --local-port
    --login-options --mail-auth --parallel-max --pass --proto-default --proxy-cert-type --proxy-ciphers --proxy-key-type
    --proxy-pass --proxy-service-name --proxy-tls13-ciphers --proxy-tlsauthtype --proxy-tlspassword --proxy-tlsuser
    --rate --request-target --sasl-authzid --service-name --socks5-gssapi-service --tftp-blksize --tls13-ciphers
    --tlsauthtype --tlspassword --tlsuser --abstract-unix-socket
  flag: -O|--remote-name --remote-name-all -J|--remote-header-name -s|--silent -S|--show-error -f|--fail -L|--location
    -k|--insecure -I|--head -i|--include -v|--verbose -G|--get -g|--globoff -N|--no-buffer -n|--netrc -q -4 -6 -# -Z -a
    -j -l -p -R --compressed --create-dirs --fail-with-body --http1.1 --http2 --tlsv1.2 --no-progress-meter
wget, wget2:
  operands: url
  traits: saves-download
  write: -O|--output-document -o|--output-file --save-cookies --rejected-log --warc-file
  modify: -a|--append-output
  target: -P|--directory-prefix
  read: -i|--input-file --config --load-cookies --ca-certificate --certificate --private-key --crl-file --pinnedpubkey
    --warc-dedup
  upload: --post-file --body-file
  data: --post-data --body-data
  command: --use-askpass
  url: -B|--base
  text: -t|--tries -T|--timeout -w|--wait -U|--user-agent -l|--level -A|--accept -R|--reject -D|--domains -Q|--quota
    -e|--execute -I -X --header --method --user --password --http-user --http-password --referer --limit-rate --progress
    --waitretry --cut-dirs --max-redirect --report-speed --retry-on-http-error --start-pos --dns-timeout
    --connect-timeout --read-timeout --bind-address --restrict-file-names --prefer-family --local-encoding
    --remote-encoding --default-page --compression --proxy-user --proxy-password --secure-protocol --certificate-type
    --private-key-type --ciphers --ftp-user --ftp-password --warc-header --warc-max-size --backups --accept-regex
    --reject-regex --regex-type --exclude-domains --follow-tags --ignore-tags
  dry-run: --spider
  flag: -q|--quiet -v|--verbose -c|--continue -r|--recursive -m|--mirror -N -S -k -p -E -b -4 -6 -nv|--no-verbose
    -nc|--no-clobber -np|--no-parent -nd -nH --no-check-certificate --show-progress --content-disposition
  list: --ca-directory --warc-tempdir
http, https, xh, xhs, httpie:
  # The method is optional, so the second operand may be the URL or an item.
  operands: url data
  write: -o|--output
  use: --session --session-read-only
  read: --cert --cert-key
  data: --raw
  text: -a|--auth -A|--auth-type -p|--print --timeout --verify --pretty --proxy
  flag: -f|--form -j|--json -d|--download -F|--follow -b|--body -h|--headers -v|--verbose -I|--ignore-stdin
  traits: sends-input
http get|post|put|patch|delete|head|options: {operands: url data, traits: sends-input}
aria2c, axel:
  {operands: url, traits: saves-download, write: -o|--out|--output, target: -d|--dir, read: -i|--input-file,
   text: -x -s -j -n -k, command: --on-download-complete}
yt-dlp, youtube-dl:
  operands: url
  traits: shallow
  write: -o|--output
  read: -a|--batch-file --cookies --config-locations --load-info-json
  modify: -P|--paths --download-archive
  command: --exec --exec-before-download --netrc-cmd
  text: -f|--format -S|--format-sort -O|--print --audio-format --audio-quality --merge-output-format --sub-langs
    --sub-lang --sub-format --download-sections --extractor-args --user-agent --retries --socket-timeout
lynx, w3m, links, elinks: {operands: use, traits: words}

ssh, slogin, autossh, dbclient:
  operands: host joined
  traits: remote starts-at-home feeds-shell sends-input
  ssh-option: -o
  loader: -I
  read: -i -F
  modify: -E -S
  host: -J -W
  text: -p -l -L -R -D -b -B -c -e -m -O -P -Q -w
  flag: -N -n -s -t -T -f -q -v -A -a -C -g -k -K -M -X -x -Y -y -4 -6
  inert: -V
mosh:
  operands: host run
  traits: remote starts-at-home opens-shell
  command: --ssh --server --client
  text: -p|--port --predict --family --bind-server
  flag: -a -n -4 -6 --no-init
scp:
  reader: copy
  traits: remote shallow follows
  recursive: -r
  ssh-option: -o
  command: -S -D
  read: -i -F
  host: -J
  text: -P -l -c -X
  flag: -p -q -v -C -B -O -T -A -3 -4 -6
sftp:
  {reader: embedded, operands: host use, traits: sends-input, ssh-option: -o, command: -S -D, read: -i -F -b,
   host: -J, text: -P -l -c -B -R -s, recursive: -r}
rsync:
  reader: copy
  traits: remote shallow
  recursive: -r|--recursive -a|--archive
  follow: -L|--copy-links -k|--copy-dirlinks --copy-unsafe-links
  command: -e|--rsh --rsync-path
  exclude: --exclude
  operand-list: --files-from
  read: --exclude-from --include-from --password-file --read-batch --early-input
  write: --write-batch --only-write-batch
  modify: --log-file --backup-dir
  list: -T|--temp-dir --compare-dest --copy-dest --partial-dir
  link-source: --link-dest
  suffix: --suffix
  dry-run: -n|--dry-run --list-only
  text: --include -f|--filter --chmod --chown --bwlimit --port --timeout --max-size --min-size --max-delete --info
    --out-format -B|--block-size -M|--remote-option --debug --stderr --checksum-choice --max-alloc --usermap --groupmap
    --contimeout -@|--modify-window --compress-choice --compress-level --compress-threads --skip-compress --address
    --sockopts --outbuf --log-file-format --stop-after --stop-at --protocol --iconv --checksum-seed
  flag: --delete|--del|--delete-before|--delete-during|--delete-delay|--delete-after|--delete-excluded -R|--relative
    --remove-source-files -v|--verbose -z|--compress -h|--human-readable -P --progress --partial -u|--update -q|--quiet
    -c|--checksum -i|--itemize-changes -l|--links -p|--perms -t|--times -o -g -D -H -A -X -x -S -W -m -b -d -C --stats
    --ignore-existing --existing --inplace --force
rclone: {operands: use, read: --config, text: --include --exclude --transfers, dry-run: -n|--dry-run}
rclone purge, rclone delete, rclone deletefile: {operands: delete}
rclone copy, rclone copyto, rclone sync: {reader: copy, traits: remote}
ssh-keygen:
  operands: use
  traits: shallow
  loader: -D -w
  use: -f
  read: -s
  text: -t -b -C -N -P -E -m -a -F -R -I -n -V -O -Y -z
  flag: -l -y -q -p -e -i -H -A -v -o
ssh-add: {operands: read, traits: shallow, loader: -s -S, text: -t -E, flag: -l -L -d -D}
ssh-copy-id: {operands: host, ssh-option: -o, read: -i -F, text: -p}
ssh-keyscan: {operands: host, read: -f, text: -p -t -T}
nc, netcat, ncat, nc.openbsd, nc.traditional:
  operands: host text
  traits: sends-input
  command: -e|--exec -c|--sh-exec
  write: -o|--output
  read: --lua-exec --ssl-cert --ssl-key
  host: -x|--proxy
  text: -p|--source-port -s|--source -w|--wait -i -q -X -I -O -T -W
  flag: -l|--listen -k|--keep-open -u|--udp -U|--unixsock -v|--verbose -z -n -N -d -4 -6 --ssl
socat: {reader: socat, traits: sends-input}
telnet: {operands: host text, traits: sends-input, text: -l -e -b, write: -n}
ftp, tftp: {reader: embedded, operands: host use, traits: sends-input}
lftp: {operands: host, traits: sends-input, code: -c -e, read: -f, text: -u -p}
ping, ping6: {operands: host, text: -c -i -W -w -s -t -I -p -l -M -Q, flag: -4 -6 -n -q -a -b -f -v}
traceroute, traceroute6, tracepath, mtr: {operands: host text, text: -m -p -q -w -c -i, read: -F|--filename}
dig, drill, delv: {operands: host, read: -f -k, text: -t -p -c -b -y, host: -x -q}
host, nslookup: {operands: host, text: -t -W -R}
whois: {operands: host, host: -h|--host, text: -p|--port}
nmap, masscan:
  operands: host
  traits: words
  read: -iL --excludefile --script --script-args-file
  write: -oN -oX -oG -oA -oS
  text: -p --top-ports --rate --min-rate -e
tcpdump: {operands: text, read: -r -F -V, write: -w, command: -z, text: -i -c -s -C -G -W}
mail, mailx, mutt, s-nail: {operands: text, traits: sends-input, text: -s -c -b -r, upload: -a -A|--attach -i -q -H}
sendmail, msmtp: {operands: text, traits: sends-input, read: -C, write: -X}
ngrok, cloudflared, lt: {operands: use}
openssl:
  operands: use
  traits: words shallow
  read: -in -key -inkey -cert -CA -CAkey -CAfile -config -extfile -signkey
  write: -out -keyout
  loader: -engine
  text: -subj -days -newkey -addext -servername -algorithm -pkeyopt
openssl rand: {operands: text, read: -rand, write: -writerand}
openssl s_client: {operands: host, traits: sends-input, host: -connect -proxy}
gpg, gpg2:
  operands: use
  traits: shallow
  write: -o|--output
  read: --passphrase-file
  text: -r|--recipient -u|--local-user --keyserver --keyid-format --passphrase
ansible:
  operands: text
  traits: remote
  command: -a|--args
  read: -i|--inventory --private-key|--key-file --vault-password-file --vault-id
  data: -e|--extra-vars
  text: -m|--module-name -u|--user -l|--limit -f|--forks -c|--connection --become-user
  flag: -b|--become -C|--check -v -K -k
ansible-playbook:
  operands: read
  read: -i|--inventory --private-key|--key-file --vault-password-file --vault-id
  data: -e|--extra-vars
  text: -t|--tags --skip-tags -u|--user -l|--limit -f|--forks -c|--connection
  flag: -b|--become -C|--check -D|--diff -v --syntax-check
salt-call: {operands: use, list: -c|--config-dir, text: -l|--log-level --out, flag: --local}
salt-call cmd.run|cmd.shell|cmd.run_all|cmd.run_stdout|cmd.run_stderr|cmd.run_bg|cmd.retcode: {operands: command text}
pssh, parallel-ssh, pdsh: {operands: joined, traits: remote starts-at-home, host: -H -w, read: -h, text: -l -p -t}
