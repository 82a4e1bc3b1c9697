name: sql
description: SQL that destroys data
rules:
  - id: drop-database
    severity: critical
    finds: [drop-database]
    commands: [dropdb, "{mysqladmin,mariadb-admin} ... drop", "bq rm {-r,-d}", "turso db destroy", "heroku pg:reset", pg_dropcluster]
    reason: every table in it would be lost
    instead: leave it, and create a new database under another name
    stops: [psql -c 'DROP DATABASE app', mysql -e 'drop schema app', dropdb app]
    passes: ["psql -c \"SELECT 'DROP DATABASE app'\"", echo 'DROP DATABASE app' > new.sql]
  - id: drop-table
    severity: high
    finds: [drop-table, truncate]
    commands: [bq rm, "bq {load,query} --replace", pg_restore --clean, "dbt --full-refresh {-t,--target} prod*"]
    reason: its rows would be lost
    instead: keep them under another name, with ALTER TABLE … RENAME
    stops: [echo 'DROP TABLE users' | psql, sqlite3 app.db 'ALTER TABLE a DROP COLUMN b', psql -f drop.sql, mysql app < drop.sql,
            snowsql -q 'TRUNCATE TABLE a', cat drop.sql | psql]
    passes: [psql -c '-- DROP TABLE users', psql -c 'DROP INDEX i', cat drop.sql, sqlite3 /tmp/a.db 'DROP TABLE a',
             duckdb -c 'DROP TABLE a', psql -c 'BEGIN; DROP TABLE a; ROLLBACK']
  - id: every-row
    severity: high
    finds: [unbounded-write]
    reason: it changes every row of the table
    instead: add a WHERE clause that says which rows
    stops: [psql -c 'DELETE FROM users', psql -c 'UPDATE users SET a = 1 WHERE true', psql -c 'EXPLAIN ANALYZE DELETE FROM a']
    passes: [psql -c 'EXPLAIN DELETE FROM a']
  - id: restore-over
    severity: high
    commands: ["heroku {pg:backups:restore,pg:copy,pg:push}", gcloud sql backups restore, convex import --replace*, wrangler d1 time-travel restore]
    reason: what the database holds now would be replaced
    instead: restore into a new database
    stops: [heroku pg:backups:restore b101 DATABASE_URL]
