# MySQL with the sample shop, and Sideduck beside it: docker compose -f k8s/compose.yaml up --build
name: sideduck
services:
  mysql:
    image: mysql:9
    environment:
      MYSQL_ROOT_PASSWORD: root-secret
      MYSQL_DATABASE: shop
    ports: ["127.0.0.1:3306:3306"]
    volumes:
      - mysql:/var/lib/mysql
      - ../testkit/src/main/resources/dev/sideduck/testkit/demo/shop.sql:/docker-entrypoint-initdb.d/shop.sql:ro
    configs:
      - {source: user, target: /docker-entrypoint-initdb.d/user.sql}
    healthcheck:
      test: [CMD, mysqladmin, ping, -h127.0.0.1, --silent]
      interval: 2s
      retries: 90

  sideduck:
    build: {context: .., dockerfile: k8s/Dockerfile}
    depends_on:
      mysql: {condition: service_healthy}
    environment:
      SIDEDUCK_SOURCE: mysql://replicator:repl-secret@mysql:3306/shop
      SIDEDUCK_BIND: 0.0.0.0
    ports: ["127.0.0.1:3307:3307", "127.0.0.1:7380:7380", "127.0.0.1:9380:9380"]
    volumes: ["sideduck:/var/lib/sideduck"]
    # Native libraries are loaded from here, and Docker's tmpfs forbids that by default.
    tmpfs: ["/tmp:exec,mode=1777"]
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    mem_limit: 2g
    restart: unless-stopped

configs:
  user:
    content: |
      CREATE USER replicator IDENTIFIED BY 'repl-secret';
      GRANT SELECT, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO replicator;

volumes:
  mysql:
  sideduck:
