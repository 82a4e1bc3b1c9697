name: datastores
description: Emptying Redis, MongoDB and their kin
rules:
  - id: redis-flush
    severity: high
    commands: ["{redis-cli,valkey-cli,keydb-cli} {flushall,flushdb}", "{redis-cli,valkey-cli} | xargs ... {del,unlink}", etcdctl del --prefix]
    reason: every key that it covers would be lost
    instead: delete one key, as in `redis-cli DEL session:7`
    stops: [redis-cli -n 2 FLUSHDB, redis-cli --scan | xargs redis-cli del]
    passes: [redis-cli GET flushall]
  - id: redis-flush-input
    severity: high
    commands: ["{redis-cli,valkey-cli,keydb-cli}"]
    text: ["flush[ad][lb]*", "*\nflush[ad][lb]*"]
    reason: every key would be lost
    instead: delete one key, as in `redis-cli DEL session:7`
    stops: [echo FLUSHALL | redis-cli]
  - id: mongo-drop
    severity: high
    commands: ["{mongosh,mongo}"]
    text: ["*.dropdatabase(*", "*.drop()*", "*.drop({*", "*.deletemany({}*", "*.deletemany()*", "*.remove({}*", "*.updatemany({},*"]
    reason: every document that it covers would be lost or changed
    instead: "say which documents, as in `mongosh --eval 'db.users.deleteOne({_id: 7})'`"
    stops: [mongosh app --eval 'db.dropDatabase()', "mongosh --eval 'db.users.deleteMany({})'"]
    passes: ["mongosh --eval 'db.users.find({})'", "mongosh --eval 'db.users.dropIndex(\"a\")'"]
  - id: mongo-restore
    severity: high
    commands: ["{mongorestore,mongoimport} --drop"]
    reason: the present collections would be dropped first
    instead: restore into a new database, as in `mongorestore --db scratch dump`
    stops: [mongorestore --drop dump]
  - id: emptied-by-code
    severity: high
    finds: [store-emptied]
    reason: it removes all that a database, table or collection holds
    instead: say which records, as in `rails runner 'User.where(test_account).delete_all'`
    stops: [python -c 'import redis; redis.Redis().flushall()', rails runner User.delete_all,
            python manage.py shell -c 'User.objects.all().delete()']
    passes: [python -c 'print("flushall()")', python manage.py shell -c 'User.objects.filter(id=7).delete()']
  - id: delete-index
    severity: high
    commands: ["curl -X DELETE *:9200/*", "kafka-topics* --delete", "rpk topic delete", "rabbitmqctl {reset,force_reset,purge_queue,delete_vhost}",
               "influx bucket delete"]
    unless: ["curl *:9200/*/_doc/*"]
    reason: the index, topic or queue goes, with all that is in it
    instead: look at it, as in `curl localhost:9200/_cat/indices`
    stops: [curl -XDELETE localhost:9200/_all, kafka-topics.sh --delete --topic orders]
    passes: [curl -X DELETE localhost:9200/users/_doc/7]
