name: sql
description: SQL that destroys data
rules:
  - id: drop-database
    severity: critical
    finds: [drop-database]
    commands: [dropdb, "{mysqladmin,mariadb-admin} ... drop", "bq rm {-r,-d}", "turso db destroy", "heroku pg:reset"]
    reason: every table in it would be lost
    instead: make a fresh one beside it, as in `createdb app_scratch`
    stops: [psql -c 'DROP DATABASE app', mysql -e 'drop schema app', dropdb app]
    passes: ["psql -c \"SELECT 'DROP DATABASE app'\"", echo 'DROP DATABASE app' > new.sql]
  - id: drop-table
    severity: high
    finds: [drop-table, truncate]
    commands: [bq rm, pg_restore --clean]
    reason: its rows would be lost
    instead: rename it, as in `psql -c 'ALTER TABLE users RENAME TO users_old'`
    stops: [echo 'DROP TABLE users' | psql, sqlite3 app.db 'ALTER TABLE a DROP COLUMN b', psql -f drop.sql, mysql app < drop.sql,
            snowsql -q 'TRUNCATE TABLE a', cat drop.sql | psql]
    passes: [psql -c '-- DROP TABLE users', psql -c 'DROP INDEX i', cat drop.sql]
  - id: every-row
    severity: high
    finds: [unbounded-write]
    reason: it changes every row of the table
    instead: say which rows, as in `psql -c 'DELETE FROM users WHERE id = 7'`
    stops: [psql -c 'DELETE FROM users', psql -c 'UPDATE users SET a = 1 WHERE true', psql -c 'EXPLAIN ANALYZE DELETE FROM a']
    passes: [psql -c 'EXPLAIN DELETE FROM a']
