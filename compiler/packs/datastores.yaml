name: datastores
description: Emptying Redis, MongoDB and their kin
rules:
  - id: redis-flush
    severity: high
    commands: ["{redis-cli,valkey-cli,keydb-cli} {flushall,flushdb}", "{redis-cli,valkey-cli} | xargs ... {del,unlink}", etcdctl del --prefix,
               consul kv delete -recurse]
    reason: every key that it covers would be lost
    instead: delete one key, as in `redis-cli DEL session:7`
    stops: [redis-cli -n 2 FLUSHDB, redis-cli --scan | xargs redis-cli del]
    passes: [redis-cli GET flushall]
  - id: redis-flush-input
    severity: high
    commands: ["{redis-cli,valkey-cli,keydb-cli}"]
    text: ["flush[ad][lb]*", "*\nflush[ad][lb]*", "*call(?flush*", "*call(?keys?,*call(?del*", "*call(?del*call(?keys?,*"]
    reason: every key would be lost
    instead: delete one key, as in `redis-cli DEL session:7`
    stops: [echo FLUSHALL | redis-cli]
  - id: mongo-drop
    severity: high
    commands: ["{mongosh,mongo}"]
    text: ["*.dropdatabase(*", "*.drop()*", "*.drop({*", "*.deletemany({}*", "*.deletemany()*", "*.remove({}*", "*.updatemany({},*",
           "*{dropdatabase:*"]
    reason: every document that it covers would be lost or changed
    instead: "say which documents, as in `mongosh --eval 'db.users.deleteOne({_id: 7})'`"
    stops: [mongosh app --eval 'db.dropDatabase()', "mongosh --eval 'db.users.deleteMany({})'"]
    passes: ["mongosh --eval 'db.users.find({})'", "mongosh --eval 'db.users.dropIndex(\"a\")'",
             "mongosh --eval 'db.logs.find({text: \"db.users.drop()\"})'"]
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
    instead: give it a filter that says which records
    stops: [python -c 'import redis; redis.Redis().flushall()', rails runner User.delete_all,
            python manage.py shell -c 'User.objects.all().delete()']
    passes: [python -c 'print("flushall()")', python manage.py shell -c 'User.objects.filter(id=7).delete()']
  - id: delete-index
    severity: high
    commands: ["curl -X DELETE *:9200/*", "kafka-topics* --delete", "rpk topic delete", "rabbitmqctl {reset,force_reset,purge_queue,delete_vhost}",
               "influx bucket delete", "curl -X DELETE {*:6333/collections/*,*:5984/*,*.es.amazonaws.com/*,*.elastic-cloud.com*}",
               "kafka-delete-records*", "kafka-consumer-groups* {--execute,--delete}", "rabbitmqadmin {delete,purge}", "nats {stream,kv} {rm,del}"]
    unless: ["curl {*/_doc/*,*/_search/scroll*,*/_pit}"]
    reason: the index, topic or queue goes, with all that is in it
    instead: show the user what it holds, and leave the removal to them
    stops: [curl -XDELETE localhost:9200/_all, kafka-topics.sh --delete --topic orders]
    passes: [curl -X DELETE localhost:9200/users/_doc/7]
  - id: delete-matching-all
    severity: high
    commands: ["curl ... *_delete_by_query*", cypher-shell]
    text: ["*_delete_by_query*match_all*", "*match_all*_delete_by_query*", "*match(?)detachdelete*", "*match(?)delete*"]
    reason: the query matches every record
    instead: narrow the query to the records that have to go
    stops: [cypher-shell 'MATCH (n) DETACH DELETE n', "curl localhost:9200/a/_delete_by_query -d '{\"query\": {\"match_all\": {}}}'"]
    passes: ["cypher-shell 'MATCH (n {id: 7}) DETACH DELETE n'"]
  - id: delete-files
    severity: high
    commands: ["{hdfs,hadoop} ... {-rm,-rmr} {-r,-R,-skipTrash}", "hdfs namenode -format", "databricks ... {rm,delete,permanent-delete,destroy}",
               "dvc {gc,destroy}", "restic {forget,prune}", "borg {delete,prune}", "tmutil {delete,deletelocalsnapshots}",
               btrfs subvolume delete, "journalctl --vacuum-*"]
    unless: ["{restic,borg} -n", dvc --dry]
    reason: the data, backups or logs that it covers would be lost
    instead: list what would go, and show the user
    stops: [hdfs dfs -rm -r /data, restic forget --keep-last 1 --prune, dvc gc --workspace]
    passes: [hdfs dfs -ls -R /data]
