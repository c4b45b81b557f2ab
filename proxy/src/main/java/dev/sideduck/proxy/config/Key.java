package dev.sideduck.proxy.config;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Every setting. Each is a flag, a variable and a key of the config file. */
public enum Key {
    SOURCE("URL", null, "mysql://user:password@host:3306/database; without a database, all but the system ones."),
    SOURCE_FILE("FILE", null, "A file that holds the source URL."),
    SOURCE_PASSWORD("TEXT", null, "The source's password, in place of the URL's."),
    SOURCE_PASSWORD_FILE("FILE", null, "A file that holds the source's password. It may be rotated."),
    SOURCE_SSL_MODE("MODE", null, "DISABLED, PREFERRED, REQUIRED, VERIFY_CA or VERIFY_IDENTITY."),
    SOURCE_SSL_CA("FILE", null, "The PEM certificate of the authority that signed the source's."),
    ACCEPT_BINLOG_FILTERS("BOOL", "false", "Whether to replicate from a source whose binlog filters can hide DDL."),
    DATA("DIR", "./data", "Where the copy is kept."),
    SEED_FROM("URL|FILE", null, "A peer's HTTP address or a backup, from which an empty data directory starts."),
    TABLES("LIST", null, "The tables to replicate, such as shop.orders,shop.item_*; all if unset."),
    DRIFT("POLICY", "add", "For a new column on the source: add, skip or pause."),
    USERS("LIST", null, "Accounts for clients; if unset, they log in with the source's user and password."),
    PROXY_URL("URL", null, "MySQL under another account, for writes and all else that the copy cannot answer."),
    PROXY_URL_FILE("FILE", null, "A file that holds the proxy URL."),
    PROXY_PASSWORD("TEXT", null, "That account's password, in place of the URL's."),
    PROXY_PASSWORD_FILE("FILE", null, "A file that holds that account's password. It may be rotated."),
    BIND("ADDRESS", "127.0.0.1", "Where the MySQL and HTTP ports listen."),
    MYSQL_PORT("PORT", "3307", "The MySQL protocol."),
    HTTP_PORT("PORT", "7380", "The HTTP API and the status page."),
    METRICS_BIND("ADDRESS", "127.0.0.1", "Where the metrics port listens."),
    METRICS_PORT("PORT", "9380", "/metrics, /healthz and /readyz."),
    TLS_CERT("FILE", null, "A PEM certificate chain for the MySQL and HTTP ports."),
    TLS_KEY("FILE", null, "That certificate's private key, as unencrypted PEM."),
    MEMORY("SIZE", null, "For the whole process; if unset, 0.9 of the container's limit or half the machine."),
    CACHE("SIZE", null, "For cached translations and results, or off; if unset, a share of memory."),
    QUERY_CONCURRENCY("COUNT", null, "Queries that run at one time; if unset, two for each core and at least 4."),
    QUERY_QUEUE("COUNT", "256", "Queries that may wait for their turn."),
    QUERY_TIMEOUT("TIME", "1h", "The longest life of a query or a transaction's snapshot."),
    IDLE_TIMEOUT("TIME", "60s", "How long a result or a snapshot waits for a client that does not use it."),
    LAKE("URL|DIR", null, "Where to keep the tables as Apache Iceberg tables too: a folder, or s3://bucket/prefix."),
    LAKE_CATALOG("URL", null, "The lake's REST or JDBC catalog. A folder needs none."),
    LAKE_EVERY("TIME", "1m", "How often changes are published to the lake."),
    LAKE_PREFIX("TEXT", null, "Goes before each database's name in the lake, so that shards can share a catalog."),
    LAKE_DELETES("KIND", "positions", "positions, for Iceberg's format 2, or vectors, for format 3."),
    LAKE_PROPERTIES("LIST", null, "For Iceberg's catalog and S3 clients, such as s3.endpoint=http://minio:9000."),
    LAKE_PROPERTIES_FILE("FILE", null, "A file of more such properties, one a line, for those that are secret."),
    SLOW_QUERY("TIME", "1s", "A statement that takes this long is logged, without its literals; or off."),
    VERIFY_EVERY("TIME", "off", "How often to compare all tables with the source."),
    VERIFY_REPAIR("BOOL", "false", "Whether those scheduled verifications repair what differs."),
    VERIFY_RATE("COUNT", "100000", "The most rows a second that a verification reads from the source, or off."),
    LOG_FORMAT("FORMAT", "text", "text or json."),
    LOG_LEVEL("LEVEL", "info", "debug, info, warn or error.");

    private final String label;
    private final @Nullable String fallback;
    private final String help;

    Key(String label, @Nullable String fallback, String help) {
        this.label = label;
        this.fallback = fallback;
        this.help = help;
    }

    public String flag() {
        return "--" + fileKey().replace('_', '-');
    }

    public String variable() {
        return "SIDEDUCK_" + name();
    }

    public String fileKey() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** What the value is, for the usage text. */
    public String label() {
        return label;
    }

    public @Nullable String fallback() {
        return fallback;
    }

    public String help() {
        return fallback == null ? help : help + " Default: " + fallback;
    }
}
