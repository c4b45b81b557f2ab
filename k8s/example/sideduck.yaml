source: mysql://replicator@mysql:3306/shop
