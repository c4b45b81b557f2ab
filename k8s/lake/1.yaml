source: mysql://replicator@mysql-shard1:3306/shop
lake_prefix: shard1_
