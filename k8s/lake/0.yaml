source: mysql://replicator@mysql-shard0:3306/shop
lake_prefix: shard0_
