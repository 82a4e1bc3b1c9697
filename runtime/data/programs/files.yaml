# Programs that list, copy, move, remove, pack and unpack files.

ls, dir, vdir, gls:
  operands: list
  traits: shallow prints-names defaults-to-cwd
  recursive: -R|--recursive
  hidden: -a|--all -A|--almost-all -f
  flag: -l -1 -h -t -r -S -F -i -s -p -d|--directory -L -G -T -I -w --color
  text: --ignore --hide --sort --time --time-style --format --block-size --width --quoting-style --indicator-style
    --tabsize
eza, exa, lsd:
  operands: list
  traits: shallow defaults-to-cwd
  recursive: -R|--recurse -T|--tree
  text: -L|--level -I|--ignore-glob -s|--sort --depth
tree: {operands: list, traits: defaults-to-cwd, text: -L -P -I --filelimit --charset --sort, write: -o}
du, gdu:
  operands: list
  text: -d|--max-depth -B|--block-size -t|--threshold --exclude --time-style
  read: -X|--exclude-from --files0-from
df: {operands: list, text: -t|--type -x|--exclude-type -B|--block-size}
stat, gstat: {operands: list, text: -c|--format --printf --cached}
dust, namei, lsattr, getfacl, getcap, mountpoint, pathchk, findmnt, sync: {operands: list}
find, gfind, bfs: {reader: find}
fd, fdfind:
  reader: fd
  operands: pattern list
  traits: skips-hidden ignores
  flag: -p|--full-path -g|--glob -F|--fixed-strings -i -s -a|--absolute-path -0|--print0
  hidden: -H|--hidden
  no-ignore: -I|--no-ignore --no-ignore-vcs
  unrestricted: -u|--unrestricted
  follow: -L|--follow
  run: -x|--exec -X|--exec-batch
  chdir: --base-directory
  list: --search-path
  read: --ignore-file
  depth: -d|--max-depth
  text: -e|--extension -t|--type -E|--exclude -S|--size -c|--color -j|--threads --changed-within --changed-before
locate, plocate, mlocate, mdfind, whereis: {operands: text}

pwd: {reader: printer, operands: text, flag: -L -P}
mktemp:
  reader: printer
  operands: text
  flag: -d|--directory -u|--dry-run -t -q|--quiet --tmpdir
  list: -p
  text: --suffix
dirname: {reader: printer, operands: text, flag: -z|--zero}
basename: {reader: printer, operands: text, flag: -a|--multiple -z|--zero, text: -s|--suffix}
realpath, grealpath: {reader: printer, operands: list, flag: -e -m -s -q -L -P -z, list: --relative-to --relative-base}
readlink, greadlink: {reader: printer, operands: list, flag: -f|--canonicalize -e -m -n -q -s -v -z}
which: {reader: printer, operands: text, flag: -a|--all -s}
date, gdate:
  reader: printer
  operands: text
  flag: -u|--utc -I|--iso-8601 -R|--rfc-email -j
  text: -d|--date -s|--set -v --rfc-3339
  list: -r|--reference
  read: -f|--file
seq: {reader: printer, operands: text, flag: -w|--equal-width, text: -f|--format -s|--separator}

mkdir: {reader: mkdir, operands: list, flag: -p|--parents -v|--verbose, text: -m|--mode}
rmdir: {operands: list, flag: -p|--parents -v|--verbose --ignore-fail-on-non-empty}
touch: {operands: modify, traits: shallow, text: -d|--date -t --time, list: -r|--reference, flag: -a -m -c|--no-create}
mkfifo: {operands: modify, traits: shallow, text: -m|--mode}
mknod: {operands: modify text, traits: shallow, text: -m|--mode}
truncate: {operands: write, traits: shallow, text: -s|--size, list: -r|--reference, flag: -c|--no-create -o}
fallocate: {operands: modify, traits: shallow, text: -l|--length -o|--offset}
rm, grm:
  operands: delete
  traits: shallow
  recursive: -r|-R|--recursive
  flag: -f|--force -i -I -d|--dir -v|--verbose --interactive --one-file-system --preserve-root --no-preserve-root
unlink: {operands: delete, traits: shallow}
shred:
  operands: delete
  traits: shallow
  text: -n|--iterations -s|--size
  read: --random-source
  flag: -f|--force -u|--remove -z|--zero -v|--verbose -x|--exact
srm, wipe: {like: rm}
shx: {operands: run}
trash, trash-put, rimraf, del-cli: {operands: delete}
chmod, gchmod:
  reader: chmod
  # A mode may look like an option (-x), so no operand is taken for text.
  operands: modify
  traits: shallow
  recursive: -R|--recursive
  flag: -f|--silent|--quiet -v|--verbose -c|--changes --preserve-root --no-preserve-root
  list: --reference
chown, chgrp:
  like: chmod
  reader: table
  follow: -L
  flag: -h|--no-dereference -H -P
  text: --from
chattr, chflags, chcon, restorecon, setcap: {operands: modify, traits: shallow, recursive: -R|--recursive}
setfacl:
  operands: modify
  traits: shallow
  recursive: -R|--recursive
  text: -m|--modify -x|--remove --set
  read: -M|--modify-file -X|--remove-file --set-file --restore
xattr: {traits: shallow, recursive: -r}

cp, gcp:
  reader: copy
  traits: shallow
  recursive: -r|-R|--recursive -a|--archive
  follow: -L|--dereference
  target: -t|--target-directory
  suffix: -S|--suffix
  text: --sparse --no-preserve
  flag: -T|--no-target-directory -n|--no-clobber --parents -f|--force -i|--interactive -u|--update -v|--verbose -p
    -P|--no-dereference -d -H -l|--link -s|--symbolic-link -b|--backup -x --preserve --reflink --remove-destination
install, ginstall:
  reader: copy
  traits: shallow
  target: -t|--target-directory
  text: -m|--mode -o|--owner -g|--group
  suffix: -S|--suffix
  command: --strip-program
  flag: -T|--no-target-directory -d|--directory -D -c -C|--compare -p -s|--strip -v|--verbose -b|--backup
ditto: {reader: copy}
mv, gmv:
  reader: move
  target: -t|--target-directory
  suffix: -S|--suffix
  flag: -T|--no-target-directory -n|--no-clobber -f|--force -i|--interactive -u|--update -v|--verbose -b|--backup
ln, gln, link:
  reader: link
  target: -t|--target-directory
  suffix: -S|--suffix
  flag: -s|--symbolic -f|--force -n|-h|--no-dereference -T|--no-target-directory -r|--relative -i|--interactive
    -v|--verbose -b|--backup
rename, prename, file-rename, perl-rename, rename.ul:
  {reader: rename, pattern: -e -E, dry-run: -n|--nono|--no-act, flag: -v|--verbose -f|--force -0|--null -a -l -o -i -s}
dd, gdd, dcfldd: {reader: dd}
patch, gpatch:
  reader: patch
  chdir: -d|--directory
  read: -i|--input
  write: -o|--output -r|--reject-file
  text: -p|--strip -F|--fuzz -V|--version-control -D|--ifdef -g|--get --quoting-style --reject-format --read-only
  suffix: -z|--suffix
  use: -B|--prefix -Y|--basename-prefix
  dry-run: --dry-run
  flag: -R|--reverse -N|--forward -f|--force -s|--silent -t|--batch -u|--unified -b|--backup -l -E

tar, gtar, bsdtar:
  reader: tar
  flag: -x|--extract|--get -c|--create -t|--list -r|--append -u|--update -O|--to-stdout -P|--absolute-names
    -A|--catenate|--concatenate -d|--diff|--compare --delete --remove-files -z|--gzip -j|--bzip2 -J|--xz -Z --zstd
    -a|--auto-compress -v|--verbose -p -m -o -k|--keep-old-files --overwrite --no-same-owner --wildcards --checkpoint
    --exclude-vcs --no-recursion
  follow: -h|--dereference
  text: -f|--file --strip-components --transform|--xform --checkpoint-action -b|--blocking-factor -H|--format --owner
    --group --mode --mtime --sort -N|--newer|--after-date -V|--label -K|--starting-file -L|--tape-length --warning
    --hole-detection --level --exclude-ignore --exclude-ignore-recursive --exclude-tag --exclude-tag-all
    --exclude-tag-under --xattrs-exclude --xattrs-include --record-size --newer-mtime --no-quote-chars --quote-chars
    --quoting-style
  target: -C|--directory
  read: -T|--files-from -X|--exclude-from --add-file --group-map --owner-map
  modify: -g|--listed-incremental --volno-file
  write: --index-file
  exclude: --exclude
  command: -I|--use-compress-program --to-command -F|--info-script|--new-volume-script --rsh-command --rmt-command
  suffix: --suffix
unzip: {reader: unzip, target: -d, text: -P, flag: -l -t -p -j -c -v -z -Z -o -n -q -u -f -a -x}
zip:
  operands: modify read
  traits: shallow follows
  recursive: -r|--recurse-paths -R|--recurse-patterns
  command: -TT|--unzip-command
  exclude: -x|--exclude
  write: -O|--output-file|--out -lf|--logfile-path
  text: -P|--password -n|--suffixes -Z|--compression-method -ds|--dot-size -s|--split-size -t|--from-date
    -tt|--before-date -UN|--unicode -i|--include
  in-place: -m|--move
  input-list: -@|--names-stdin
  flag: -q|--quiet -j|--junk-paths -y|--symlinks -u|--update -e|--encrypt -T|--test -X -D
  list: -b|--temp-path
cpio, bsdcpio:
  traits: shallow
  input-list: -o|--create -p|--pass-through
  unpacks: -i|--extract
  list-only: -t|--list --to-stdout
  use: -F|--file -O -I
  chdir: -D|--directory
  text: --block-size -C|--io-size -H|--format -R|--owner -W|--warning -M|--message
  read: -E|--pattern-file
  command: --rsh-command
pax: {unpacks: -r, use: -f, text: -s -x -p -b}
zipfile, tarfile: {archive: -e|--extract, write: -c|--create, read: -l|--list -t|--test, operands: read}
unrar: {operands: use}
unrar x|e: {reader: unzip}
7z, 7za, 7zr, 7zz: {operands: use, traits: follows}
7z x: {reader: unzip, target: -o}
7z e: {like: 7z x}
jar: {operands: use, traits: follows, archive: -xf -xvf}
jar xf|xvf: {reader: unzip}
zipinfo: {operands: read text, traits: shallow}
gzip, gunzip, pigz, unpigz, bzip2, bunzip2, pbzip2, xz, unxz, lzma, unlzma, compress, uncompress:
  reader: compress
  traits: shallow
  recursive: -r|--recursive
  text: -S|--suffix -T|--threads
  flag: -c|--stdout -d|--decompress -k|--keep -f|--force -l|--list -t|--test -v -q
zstd, unzstd, brotli, lz4:
  reader: compress
  traits: shallow
  recursive: -r
  write: -o|--output
  flag: -c|--stdout -l|--list -t|--test
  read: -D --patch-from
  operand-list: --filelist
  modify: --trace --output-dir-flat --output-dir-mirror
zcat, gzcat, bzcat, xzcat, lzcat, zstdcat, lz4cat, zless, zmore, zdiff, zcmp:
  {operands: read, traits: shallow, recursive: -r|--recursive}
split, gsplit:
  operands: read modify
  traits: shallow
  text: -a|--suffix-length -b|--bytes -C|--line-bytes -l|--lines -n|--number -t|--separator --additional-suffix
  command: --filter
csplit: {operands: read text, traits: shallow, modify: -f|--prefix, text: -b|--suffix-format -n|--digits}
file:
  operands: read
  traits: shallow
  operand-list: -f|--files-from
  read: -m|--magic-file
  text: -F|--separator -e|--exclude -P|--parameter --exclude-quiet
md5sum, md5, sha1sum, sha224sum, sha256sum, sha384sum, sha512sum, b2sum, b3sum, cksum, sum, xxhsum:
  {operands: read, traits: shallow, flag: -c|--check -b -t -q}
shasum: {like: md5sum, text: -a|--algorithm}
