# Database clients, dump tools and migration tools.

psql, pgcli:
  operands: text
  traits: sql-client
  sql: -c|--command
  sql-file: -f|--file
  host: -h|--host
  write: -o|--output -L|--log-file
  text: -d|--dbname -U|--username -p|--port -v|--set|--variable -P|--pset -F|--field-separator -R -T
  flag: -t|--tuples-only -A|--no-align -q|--quiet -X|--no-psqlrc -x|--expanded -l|--list -w -W -a -e -E -1 --csv
  inert: -V|--version --help
pg_dump, pg_dumpall:
  operands: text
  write: -f|--file
  read: --filter
  host: -h|--host
  text: -d|--dbname -U|--username -p|--port -t|--table -T|--exclude-table -n|--schema -N -F|--format -j|--jobs -Z
pg_restore:
  operands: read
  write: -f|--file
  read: -L|--use-list
  host: -h|--host
  text: -d|--dbname -U|--username -p|--port -t|--table -n|--schema -F|--format -j|--jobs
  flag: -c|--clean -C|--create --if-exists
createdb, dropdb, createuser, dropuser, pg_isready, vacuumdb, reindexdb:
  {operands: text, host: -h|--host, text: -U|--username -p|--port -O|--owner -T|--template, flag: -f|--force}
mysql, mariadb, mycli:
  operands: text
  traits: sql-client
  sql: -e|--execute --init-command
  host: -h|--host
  read: --defaults-file --defaults-extra-file --ssl-ca --ssl-cert --ssl-key
  modify: --tee
  list: -S|--socket
  text: -u|--user -P|--port -D|--database --protocol --login-path --default-character-set
  flag: -p|--password -B|--batch -N|--skip-column-names -s|--silent -t|--table -v|--verbose -f|--force -r -E
  inert: -V|--version --help
mysqldump, mariadb-dump, mysqladmin, mariadb-admin:
  operands: text
  host: -h|--host
  read: --defaults-file --defaults-extra-file --ssl-ca --ssl-cert --ssl-key
  write: -r|--result-file
  modify: -T|--tab
  text: -u|--user -P|--port -w|--where
  flag: -p|--password -f|--force
sqlite3, sqlite, litecli:
  operands: use sql
  traits: words shallow sql-client
  sql: -cmd
  sql-file: -init
  text: -separator -newline -nullvalue -vfs
  flag: -header -noheader -column -csv -json -line -list -table -box -markdown -batch -bail -echo -readonly -safe
  inert: -version -help
duckdb: {like: sqlite3, sql: -c -s, sql-file: -f}
sqlcmd:
  {operands: text, traits: sql-client, sql: -Q|--query -q, sql-file: -i|--input-file, write: -o, host: -S|--server,
   text: -U -P -d -v -s -h}
clickhouse-client:
  {operands: text, traits: sql-client, sql: -q|--query, sql-file: --queries-file, host: -h|--host,
   read: -C|--config-file, text: -u|--user -d|--database --password --port -f|--format}
clickhouse: {operands: use}
clickhouse client, clickhouse local: {like: clickhouse-client}
cqlsh: {operands: host text, traits: sql-client, sql: -e|--execute, sql-file: -f|--file, text: -u -p -k}
cockroach: {operands: use}
cockroach sql: {operands: text, traits: sql-client, sql: -e|--execute, sql-file: -f|--file, host: --host}
usql: {operands: use, traits: sql-client, sql: -c|--command, sql-file: -f|--file, write: -o|--out}
trino, presto, spark-sql, hive, beeline:
  {operands: use, traits: sql-client, sql: -e|--execute, sql-file: -f|--file, text: --catalog --schema}
snowsql:
  {operands: text, traits: sql-client, sql: -q|--query, sql-file: -f|--filename, read: --config --private-key-path,
   text: -a -u -d -s -r -w -c|--connection -o -D}
snow: {operands: use, text: -c|--connection}
snow sql: {operands: text, traits: sql-client, sql: -q|--query, sql-file: -f|--filename, flag: -i|--stdin}
bq: {operands: use, text: --project_id --dataset_id --location --format}
bq query: {operands: sql, traits: sql-client, text: -n|--max_rows --destination_table --parameter, dry-run: --dry_run}
bq rm: {operands: text, flag: -r|--recursive -f|--force -d|--dataset -t|--table}
bq ls, bq show, bq head: {operands: text}
dbsqlcli: {operands: text, traits: sql-client, sql: -e|--execute}
databricks: {operands: use, text: -p|--profile -t|--target -o|--output, data: --json}
turso: {operands: use}
turso db: {operands: use}
turso db shell: {operands: text sql, traits: sql-client}

redis-cli, valkey-cli, keydb-cli:
  operands: text
  traits: ordered
  host: -h
  url: -u
  read: --eval --cacert --cert --key
  write: --rdb --functions-rdb
  list: -s
  text: -p -a|--pass -n -r -i -d --user --pattern
  flag: -c -x --tls --raw --scan --no-auth-warning
mongosh, mongo:
  # What --eval holds is a query, which rules for data stores read; an operand may be a script.
  operands: read
  traits: shallow
  language: javascript
  read: -f|--file --tlsCAFile --tlsCertificateKeyFile
  host: --host
  text: --eval --port -u|--username -p|--password --authenticationDatabase
  flag: --quiet --norc --nodb --shell
mongodump, mongorestore, mongoexport, mongoimport:
  {operands: use, host: -h|--host, text: --uri -d|--db -c|--collection -q|--query -u|--username -p|--password}

prisma: {operands: text, read: --schema --config, text: -n|--name, flag: -f|--force --accept-data-loss --force-reset}
prisma db: {operands: text}
prisma db execute: {operands: text, traits: sql-client, sql-file: --file, text: --url, flag: --stdin}
prisma migrate: {operands: use}
drizzle-kit: {operands: use, flag: --force}
supabase: {operands: use, chdir: --workdir, text: --project-ref --db-url, flag: --linked --local}
alembic: {operands: text, read: -c|--config, text: -m|--message -n|--name -x --rev-id, flag: --autogenerate --sql}
alembic init: {operands: modify}
rails: {operands: use, traits: in-project, text: -e|--environment}
rails runner|r: {operands: code use, traits: interpreter, language: ruby}
manage.py, django-admin: {operands: use, traits: in-project, text: --settings --database}
manage.py shell|shell_plus: {operands: text, traits: interactive, language: python, code: -c|--command}
artisan: {operands: use, text: --env --database}
artisan tinker: {operands: read, traits: feeds-code, language: php, code: --execute}
