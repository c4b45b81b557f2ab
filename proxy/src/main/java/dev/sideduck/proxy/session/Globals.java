package dev.sideduck.proxy.session;

import dev.sideduck.mysql.schema.NamedZones;
import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.replicator.service.Replica;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The global system variables: the source's, except where Sideduck differs. Values are as SHOW VARIABLES has them. */
public final class Globals {

    public static final String LAST_LAG = "sideduck_last_lag";
    public static final String LAST_POSITION = "sideduck_last_position";
    public static final String LAST_ROUTE = "sideduck_last_route";
    static final String DIALECT = "sideduck_dialect";
    static final String FRESH = "sideduck_fresh";
    static final String MIXED = "sideduck_mixed";
    static final String OWN_WRITES = "sideduck_own_writes";
    public static final String LOOKUPS = "sideduck_lookups";
    static final String MAX_LAG = "sideduck_max_lag";
    static final int VERSION_BEFORE_CONTACT = 80033;

    // With gtid_mode on, mysqldump would label its dump as holding all of the source's transactions.
    private static final Map<String, String> OWN = pairs("""
            version_comment=Sideduck performance_schema=OFF init_connect= timestamp=0 identity=0 last_insert_id=0
            insert_id=0 warning_count=0 error_count=0 sql_log_bin=ON resultset_metadata=FULL gtid_mode=OFF
            sideduck_dialect=mysql sideduck_fresh=OFF sideduck_max_lag=0 sideduck_mixed=OFF sideduck_own_writes=ON
            sideduck_lookups=ON sideduck_last_lag= sideduck_last_position= sideduck_last_route=""");

    /** Enough for drivers to connect before the source was ever reached. */
    private static final Map<String, String> BEFORE_CONTACT = pairs("""
            version=8.0.33 license=GPL auto_increment_increment=1 autocommit=ON lower_case_table_names=0
            character_set_client=utf8mb4 character_set_connection=utf8mb4 character_set_results=utf8mb4
            character_set_server=utf8mb4 character_set_database=utf8mb4 collation_server=utf8mb4_0900_ai_ci
            collation_connection=utf8mb4_0900_ai_ci collation_database=utf8mb4_0900_ai_ci
            interactive_timeout=28800 wait_timeout=28800 net_write_timeout=60 net_read_timeout=30
            max_allowed_packet=67108864 max_execution_time=0 sql_select_limit=18446744073709551615 sql_auto_is_null=OFF
            sql_mode=ONLY_FULL_GROUP_BY,STRICT_TRANS_TABLES,NO_ZERO_IN_DATE,NO_ZERO_DATE,ERROR_FOR_DIVISION_BY_ZERO
            system_time_zone=UTC time_zone=SYSTEM transaction_isolation=REPEATABLE-READ transaction_read_only=OFF""");

    private final Replica replica;
    private final Map<String, String> own;
    private volatile @Nullable Preferences lastDefaults;

    /** {@code limits} adds the variables that the server's own settings decide. */
    public Globals(Replica replica, Map<String, String> limits) {
        this.replica = replica;
        this.own = new HashMap<>(OWN);
        own.putAll(limits);
    }

    private static Map<String, String> pairs(String text) {
        Map<String, String> pairs = new HashMap<>();
        for (String pair : text.split("\\s+", -1)) {
            pairs.put(pair.substring(0, pair.indexOf('=')), pair.substring(pair.indexOf('=') + 1));
        }
        return Map.copyOf(pairs);
    }

    public @Nullable SourceServer source() {
        return replica.latest().catalog().source();
    }

    NamedZones zones() {
        return replica.zones();
    }

    /** For a session that has set nothing, as that of each HTTP request. */
    Preferences preferences(SystemVariables untouched, @Nullable String database) {
        Preferences known = lastDefaults;
        if (known == null
                || !known.isCurrent(untouched)
                || !Objects.equals(known.settings().database(), database)) {
            known = lastDefaults = new Preferences(untouched, database);
        }
        return known;
    }

    public Optional<String> find(String name) {
        String value = own.get(name);
        return Optional.ofNullable(value != null ? value : inherited().get(name));
    }

    public SortedSet<String> names() {
        SortedSet<String> names = new TreeSet<>(own.keySet());
        names.addAll(inherited().keySet());
        return names;
    }

    private Map<String, String> inherited() {
        SourceServer source = source();
        return source == null ? BEFORE_CONTACT : source.variables();
    }
}
