# Programs that print, search, compare and rewrite text.

cat, gcat: {reader: cat, operands: read, traits: shallow, flag: -n|--number -b -s -A -e -E -t -T -u -v}
bat, batcat:
  operands: read
  traits: shallow
  text: -l|--language -r|--line-range -H|--highlight-line --style --theme --color --paging
  command: --pager
head, ghead: {operands: read, traits: shallow filter, text: -n|--lines -c|--bytes, flag: -q -v -z}
tail, gtail:
  operands: read
  traits: shallow filter
  text: -n|--lines -c|--bytes -s|--sleep-interval --pid --max-unchanged-stats
  flag: -f|--follow -F -q -v -r -z
less, more, most: {operands: read, traits: shallow, write: -o|--log-file -O}
tac: {operands: read, traits: shallow filter, text: -s|--separator}
sort, gsort:
  operands: read
  traits: shallow filter
  write: -o|--output
  text: -k|--key -t|--field-separator -S|--buffer-size --parallel --sort --batch-size
  list: -T|--temporary-directory
  operand-list: --files0-from
  read: --random-source
  command: --compress-program
  flag: -n -r -u -h -V -f -z -g -s -b -R -M -c -m -d
uniq:
  operands: read write
  traits: shallow filter
  text: -f|--skip-fields -s|--skip-chars -w|--check-chars
  flag: -c|--count -d -u -i -D -z
shuf:
  operands: read
  traits: shallow
  write: -o|--output
  text: -n|--head-count -i|--input-range
  read: --random-source
wc: {operands: read, traits: shallow prints-number, operand-list: --files0-from, flag: -l|--lines -c -w -m -L}
cut, gcut:
  {operands: read, traits: shallow, text: -d|--delimiter -f|--fields -c|--characters -b|--bytes --output-delimiter}
paste: {operands: read, traits: shallow, text: -d|--delimiters, flag: -s}
join: {operands: read, traits: shallow, text: -t -1 -2 -j -o -e -a -v}
column:
  operands: read
  traits: shallow
  text: -s|--separator -o|--output-separator -c|--output-width -N|--table-columns -O|--table-order
    -l|--table-columns-limit -E|--table-noextreme -H|--table-hide -R|--table-right -T|--table-truncate -W|--table-wrap
    --table-name --tree --tree-id --tree-parent
nl:
  operands: read
  traits: shallow
  text: -b|--body-numbering -n|--number-format -s|--number-separator -w|--number-width -v|--starting-line-number
    -i|--line-increment -d|--section-delimiter -f|--footer-numbering -h|--header-numbering -l|--join-blank-lines
fold, fmt: {operands: read, traits: shallow, text: -w|--width}
expand, unexpand: {operands: read, traits: shallow, text: -t|--tabs}
od: {operands: read, traits: shallow, text: -A|--address-radix -t|--format -j|--skip-bytes -N|--read-bytes --endian}
hexdump, hd: {operands: read, traits: shallow, text: -e|--format -n|--length -s|--skip, read: -f|--format-file}
xxd: {operands: read write, traits: shallow words, text: -l|-len -s|-seek -c|-cols -g -o -n, flag: -r -p -ps -i -u -b}
strings:
  operands: read
  traits: shallow
  text: -n|--bytes -t|--radix -e|--encoding -T|--target -U|--unicode -s|--output-separator
base64, base32, basenc:
  operands: read
  traits: shallow
  flag: -d|-D|--decode -i
  text: -w|--wrap -b|--break
  read: --input
  write: -o|--output
iconv: {operands: read, traits: shallow, text: -f|--from-code -t|--to-code, write: -o|--output}
rev, comm, cmp, pr, tsort, ptx, look, pv, hexyl, glow, colordiff, diffstat, diff3, csvlook, csvcut, csvstat:
  {operands: read, traits: shallow}
tr, expr, factor, numfmt, yes, sleep, usleep, envsubst, col, colrm, cal, ncal, figlet, cowsay, pbcopy, pbpaste:
  {operands: text}
bc: {operands: read, traits: shallow, text: -e|--expression}
dc: {like: bc, reader: embedded, read: -f|--file}
m4, gm4:
  reader: embedded
  operands: read
  traits: shallow
  text: -D|--define -U|--undefine -H|--hashsize -L|--nesting-limit -l|--arglength -t|--trace
  list: -I|--include
  read: -R|--reload-state
  write: -F|--freeze-state
tee, gtee, sponge: {operands: write, traits: shallow filter, append: -a|--append, flag: -i -p}
dos2unix, unix2dos: {operands: modify, traits: shallow}
diff:
  # Without -r it still compares the files directly in two directories.
  operands: read
  traits: follows
  flag: -r|--recursive -u|--unified -c|--context -q|--brief -N|--new-file -y -w -b -B -i -a -s -p --color
  text: -U -C -W|--width -I|--ignore-matching-lines -F|--show-function-line -L|--label --tabsize -S|--starting-file
    -D|--ifdef --line-format --horizon-lines --palette
  exclude: -x|--exclude
  read: -X|--exclude-from --from-file --to-file
sdiff:
  operands: read
  traits: shallow
  write: -o|--output
  text: -w|--width -I|--ignore-matching-lines --tabsize
  command: --diff-program
delta, difft: {operands: read, command: --pager}

grep, egrep, fgrep, ggrep, zgrep, zegrep, zfgrep, bzgrep, xzgrep, zstdgrep:
  operands: pattern read
  traits: shallow defaults-to-cwd filter
  pattern: -e|--regexp
  pattern-file: -f|--file
  recursive: -r|--recursive
  directory-action: -d|--directories
  follow: -R|--dereference-recursive
  include: --include
  exclude: --exclude
  exclude-dir: --exclude-dir
  read: --exclude-from
  names: -l|--files-with-matches -L|--files-without-match
  text: -m|--max-count -A|--after-context -B|--before-context -C|--context -D|--devices --label --binary-files
    --group-separator
  flag: -i|--ignore-case -v|--invert-match -n|--line-number -c|--count -o|--only-matching -q|--quiet -s -w -x -h -H -a
    -I -b -z -Z|--null -E|--extended-regexp -F|--fixed-strings -G -P|--perl-regexp -U -T --color|--colour
    --line-buffered
rgrep: {like: grep, traits: defaults-to-cwd}
rg, ripgrep:
  operands: pattern read
  traits: skips-hidden ignores defaults-to-cwd filter
  pattern: -e|--regexp
  pattern-file: -f|--file
  hidden: -.|--hidden
  no-ignore: --no-ignore --no-ignore-vcs --no-ignore-dot --no-ignore-parent --no-ignore-exclude --no-ignore-global
  unrestricted: -u|--unrestricted
  follow: -L|--follow
  glob: -g|--glob --iglob
  file-type: -t|--type
  depth: -d|--max-depth|--maxdepth
  names: -l|--files-with-matches --files-without-match
  list-only: --files
  read: --ignore-file
  command: --pre --hostname-bin
  inert: --type-list -V|--version --help
  text: -A|--after-context -B|--before-context -C|--context -m|--max-count -M|--max-columns -r|--replace -j|--threads
    -T|--type-not -E|--encoding --type-add --type-clear --color --colors --sort --sortr --max-filesize --engine
    --pre-glob --context-separator --field-match-separator --path-separator --dfa-size-limit --regex-size-limit
    --field-context-separator
  flag: -i|--ignore-case -S|--smart-case -s -n|--line-number -N -w -x -F|--fixed-strings -v -c|--count -o -q -H -I -a
    -U|--multiline -P|--pcre2 -p -z -b -0|--null --no-heading --heading --json --vimgrep --stats --ignore
ag:
  operands: pattern read
  traits: skips-hidden ignores defaults-to-cwd
  hidden: --hidden
  no-ignore: -U|--skip-vcs-ignores -a|--all-types -t|--all-text
  unrestricted: -u|--unrestricted
  follow: -f|--follow
  names: -l|--files-with-matches
  text: -G|--file-search-regex -m|--max-count --ignore --ignore-dir --depth
  command: --pager
ack, ack-grep:
  {operands: pattern read, traits: defaults-to-cwd, pattern: --match, text: -m -t|--type --ignore-dir, command: --pager}
ast-grep:
  operands: read
  traits: skips-hidden ignores
  text: -p|--pattern -r|--rewrite -l|--lang
  in-place: -U|--update-all -i|--interactive
tokei, scc: {operands: read, traits: skips-hidden ignores, hidden: --hidden, no-ignore: --no-ignore}
cloc: {operands: list, write: --out|--report-file}

sed, gsed:
  reader: sed
  operands: code read
  traits: shallow
  code: -e|--expression
  pattern-file: -f|--file
  in-place: -i|--in-place -I
  text: --line-length
  flag: --sandbox -n|--quiet|--silent -E|-r|--regexp-extended -s|--separate -u -z|--null-data --posix --follow-symlinks
awk, gawk, mawk, nawk, goawk:
  reader: awk
  operands: code read
  traits: shallow ordered
  code: -e|--source
  pattern-file: -f|--file -E|--exec
  text: -F|--field-separator -v|--assign
  loader: -l|--load
  read: -i|--include
  flag: -S|--sandbox -b -P|--posix
  inert: --version --help
sd: {operands: text text modify, traits: shallow, text: -f|--flags -n|--max-replacements, dry-run: -p|--preview}
jq, gojq, jaq:
  operands: pattern read
  traits: shallow
  pattern-file: -f|--from-file
  named-file: --rawfile --slurpfile --argfile
  pair: --arg --argjson
  text: --indent
  list: -L
  flag: -r|--raw-output -c|--compact-output -n|--null-input -s|--slurp -e|--exit-status -R|--raw-input -j -a -S -C -M
    --tab --args --jsonargs
yq, xq, tomlq:
  reader: embedded
  # The expression is optional, so the first operand may be a file.
  operands: read
  traits: shallow
  in-place: -i|--inplace|--in-place
  read: --from-file
  text: -o|--output-format -p|--input-format -I|--indent --expression
xmllint: {operands: read, traits: shallow words, text: --xpath --encode, write: -o|--output}
pdftotext: {operands: read write, traits: shallow words, text: -f -l -enc}
pandoc:
  operands: read
  traits: shallow
  write: -o|--output
  text: -f|--from -t|--to -V|--variable -M|--metadata
  command: -F|--filter --pdf-engine
man, info, apropos, whatis, tldr:
  # An operand with a slash is a file.
  {operands: read, traits: shallow, command: -P|--pager, text: -S|-s|--sections -L|--locale, list: -M|--manpath}
nano, pico, rnano: {operands: modify, traits: shallow, command: -s|--speller}
