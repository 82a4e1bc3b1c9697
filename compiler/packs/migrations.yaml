name: migrations
description: Migration commands that empty a database
rules:
  - id: reset
    severity: high
    commands:
      - "prisma migrate reset"
      - "prisma db push {--force-reset,--accept-data-loss}"
      - "drizzle-kit drop"
      - "drizzle-kit push* --force"
      - "supabase db reset"
      - "alembic downgrade base"
      - "flask db downgrade base"
      - "{manage.py,django-admin} {flush,reset_db,reset_schema}"
      - "{manage.py,django-admin} sqlflush | {manage.py,django-admin,psql,mysql,sqlite3}"
      - "{manage.py,django-admin} migrate * zero"
      - "{rails,rake} ... db:{drop,drop:*,reset,purge,migrate:reset,schema:load,truncate_all,seed:replant}"
      - "{php,sail} {artisan,*/artisan} {migrate:fresh,migrate:reset,migrate:refresh,db:wipe}"
      - "artisan {migrate:fresh,migrate:reset,migrate:refresh,db:wipe}"
      - "{sequelize,sequelize-cli} {db:drop,db:migrate:undo:all,db:seed:undo:all}"
      - "typeorm schema:drop"
      - "knex migrate:rollback --all"
      - "mix {ecto.drop,ecto.reset}"
      - "flyway clean"
      - "{gradle,gradlew,mvn,mvnw} ... {*flywayClean,flyway:clean,liquibase:dropAll}"
      - "{rails,rake} ... db:migrate VERSION=0"
      - "migrate ... {drop,down} {-f,-all}"
      - "{goose,dbmate} ... {reset,drop}"
      - "atlas schema clean"
      - "{php,symfony} ... doctrine:{database,schema}:drop"
      - "liquibase {drop-all,dropAll}"
      - "{diesel,sqlx} {database,db} {reset,drop}"
      - "dotnet ef database update 0"
      - "dotnet ef database drop"
      - "mikro-orm {schema:fresh,migration:fresh}"
      - "wp {db,site} {reset,clean,empty}"
      - "drush {sql-drop,site:install,site-install,si}"
    unless: [alembic --sql, "{php,sail,artisan} --pretend", "{rails,rake,mix} --environment test", "{rails,rake} ... RAILS_ENV=test"]
    reason: it drops the tables with their data
    instead: add a migration that goes forward
    stops: [npx prisma migrate reset --force, python manage.py flush --noinput, bundle exec rails db:drop, php artisan migrate:fresh,
            uv run alembic downgrade base, supabase db reset, RAILS_ENV=test rails db:migrate; rails db:reset]
    passes: [alembic upgrade head, python manage.py migrate, rails db:migrate, php artisan migrate:status, npx prisma db push,
             RAILS_ENV=test bin/rails db:reset]
  - id: reset-task
    severity: high
    commands:
      - "{npm,pnpm,yarn,bun} run {db?reset,db?drop,reset?db}"
      - "{pnpm,yarn,make,just,task} {db:reset,db:drop,db-reset,db-drop,reset-db}"
    unless: ["{make,just} {-n,--dry-run}", "npm ... ?-help"]
    reason: by its name, the task drops the tables with their data
    instead: add a migration that goes forward
    stops: [npm run db:reset, yarn db:drop, make reset-db]
    passes: [npm run db:migrate, make -n reset-db]
