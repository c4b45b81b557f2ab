package dev.sideduck.replicator.inspect;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.SourceServer;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the server's version, settings and collations. */
public final class ServerInspector {
    private static final Pattern VERSION = Pattern.compile("(\\d+)\\.(\\d+)\\.(\\d+)");
    private static final Pattern SECRET_OR_RESTLESS = Pattern.compile("password|secret|_pwd|token$|sst_auth|^init_"
            + "|^gtid_(executed|owned|purged|binlog_pos|binlog_state|current_pos|slave_pos)$");

    /** From here on, MariaDB lists one collation for several character sets, with an id for each pair. */
    private static final int MARIADB_SHARED_COLLATIONS = 101001;

    private static final String BEHAVIOUR = "SELECT 1 / 3 = ROUND(1 / 3, @@div_precision_increment), COUNT(*) > 0 FROM"
            + " (SELECT COUNT(*) AS n FROM (SELECT 1 AS a) one WHERE a = 0 GROUP BY a WITH ROLLUP) totals";

    private ServerInspector() {}

    public static SourceServer read(Connection connection) throws SQLException {
        Map<String, String> variables = variables(connection);
        String versionText = variables.getOrDefault("version", "");
        boolean mariaDb = versionText.contains("MariaDB");
        int version = versionNumber(versionText);

        if (!mariaDb && version >= 90000) {
            // Both changed during MySQL 9, so the server is asked.
            SourceQuery.forEachRow(connection, BEHAVIOUR, row -> {
                variables.put("sideduck_source_rounds_quotients", row.getBoolean(1) ? "ON" : "OFF");
                variables.put("sideduck_source_rolls_up_no_rows", row.getBoolean(2) ? "ON" : "OFF");
            });
        }

        Map<Integer, Collation> collations = new HashMap<>();
        SourceQuery.forEachRow(
                connection,
                mariaDb && version >= MARIADB_SHARED_COLLATIONS
                        ? "SELECT id, full_collation_name FROM information_schema.collation_character_set_applicability"
                        : "SELECT id, collation_name FROM information_schema.collations",
                row -> collations.put(row.getInt(1), new Collation(row.getString(2))));
        Map<String, Collation> defaults = new HashMap<>();
        SourceQuery.forEachRow(
                connection, "SELECT default_collate_name FROM information_schema.character_sets", row -> {
                    Collation collation = new Collation(row.getString(1));
                    defaults.put(collation.charset(), collation);
                });
        return new SourceServer(
                mariaDb,
                version,
                ZoneFinder.find(connection, variables.getOrDefault("time_zone", "SYSTEM"))
                        .getId(),
                Map.copyOf(variables),
                Map.copyOf(collations),
                Map.copyOf(defaults));
    }

    private static Map<String, String> variables(Connection connection) throws SQLException {
        Map<String, String> variables = new HashMap<>();
        SourceQuery.forEachRow(connection, "SHOW GLOBAL VARIABLES", row -> {
            String name = row.getString(1).toLowerCase(Locale.ROOT);
            if (!SECRET_OR_RESTLESS.matcher(name).find()) {
                variables.put(name, Objects.requireNonNullElse(row.getString(2), ""));
            }
        });
        return variables;
    }

    private static int versionNumber(String text) throws SQLException {
        Matcher parts = VERSION.matcher(text);
        if (!parts.lookingAt()) {
            throw new SQLException("The source reports the version '" + text + "', which is not one of MySQL's");
        }
        return Integer.parseInt(parts.group(1)) * 10_000
                + Integer.parseInt(parts.group(2)) * 100
                + Integer.parseInt(parts.group(3));
    }
}
