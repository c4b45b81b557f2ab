package dev.sideduck.replicator;

import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * How to reach a MySQL server.
 *
 * @param password asked at each connection, so that a rotated one is picked up
 * @param database null for all but the system databases
 * @param certificateAuthority a PEM file; null for the JVM's trust store
 * @param acceptsFilters whether the user vouches that the server's binlog and replication filters hide nothing
 */
public record SourceConfig(
        String host,
        int port,
        String user,
        Supplier<String> password,
        @Nullable String database,
        TlsMode tlsMode,
        @Nullable Path certificateAuthority,
        boolean acceptsFilters) {

    /** One that accepts no filters. */
    public SourceConfig(
            String host,
            int port,
            String user,
            Supplier<String> password,
            @Nullable String database,
            TlsMode tlsMode,
            @Nullable Path certificateAuthority) {
        this(host, port, user, password, database, tlsMode, certificateAuthority, false);
    }

    public SourceConfig acceptingFilters(boolean accepts) {
        return new SourceConfig(host, port, user, password, database, tlsMode, certificateAuthority, accepts);
    }

    /** MySQL's {@code --ssl-mode} values. */
    public enum TlsMode {
        DISABLED,
        PREFERRED,
        REQUIRED,
        VERIFY_CA,
        VERIFY_IDENTITY;

        /** Whether the server has to show a trusted certificate. */
        public boolean verifies() {
            return this == VERIFY_CA || this == VERIFY_IDENTITY;
        }
    }

    @Override
    public String toString() {
        return user + "@" + host + ":" + port + (database == null ? "" : "/" + database);
    }
}
