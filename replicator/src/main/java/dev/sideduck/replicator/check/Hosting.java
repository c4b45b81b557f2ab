package dev.sideduck.replicator.check;

import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.replicator.source.Queries;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;

/** Who runs the source, which decides how its settings are changed. */
enum Hosting {
    SELF(
            "",
            "",
            "Put log_bin=binlog, binlog_format=ROW and server_id=1 under [mysqld] in the source's my.cnf, and restart it."),
    RDS(
            "Amazon RDS",
            "the instance's DB parameter group",
            "Set the instance's backup retention period to a day or more, which turns the binlog on."),
    AURORA(
            "Amazon Aurora",
            "the DB cluster parameter group",
            "Set binlog_format to ROW in the DB cluster parameter group, reboot the writer, and give the cluster's writer endpoint as --source."),
    CLOUD_SQL(
            "Cloud SQL",
            "the instance's database flags",
            "Enable point-in-time recovery on a primary, or binary logging on a read replica."),
    AZURE(
            "Azure Database for MySQL",
            "the server parameters",
            "Point --source at the primary, whose binlog is always on.");

    private final String title;
    private final String settings;
    private final String binlogRemedy;

    Hosting(String title, String settings, String binlogRemedy) {
        this.title = title;
        this.settings = settings;
        this.binlogRemedy = binlogRemedy;
    }

    static Hosting of(Connection connection, SourceServer server, String host) throws SQLException {
        String version =
                (server.variable("version", "") + server.variable("version_comment", "")).toLowerCase(Locale.ROOT);
        if (server.variables().containsKey("aurora_version") || version.contains("aurora")) {
            return AURORA;
        } else if (version.contains("google") || server.variables().containsKey("cloudsql_iam_authentication")) {
            return CLOUD_SQL;
        } else if (version.contains("azure")
                || server.variables().containsKey("aad_auth_only")
                || host.endsWith(".database.azure.com")) {
            return AZURE;
        }
        return server.variable("basedir", "").contains("/rdsdbbin/")
                        || host.endsWith(".rds.amazonaws.com")
                        || hasRdsConfiguration(connection)
                ? RDS
                : SELF;
    }

    private static boolean hasRdsConfiguration(Connection connection) throws SQLException {
        return !Queries.rows(
                        connection,
                        "SELECT 1 FROM information_schema.tables WHERE table_schema = 'mysql' AND table_name = 'rds_configuration'")
                .isEmpty();
    }

    /** Amazon's own limit on the binlog's age, which overrides the server's. 0 if it is not set, and -1 if the account may not see it. */
    static long rdsRetentionHours(Connection connection) throws SQLException {
        List<List<String>> rows = !hasRdsConfiguration(connection)
                ? List.of()
                : Queries.rowsIfAllowed(
                        connection, "SELECT value FROM mysql.rds_configuration WHERE name = 'binlog retention hours'");
        return rows.isEmpty()
                ? -1
                : rows.get(0).get(0).matches("\\d{1,9}")
                        ? Long.parseLong(rows.get(0).get(0))
                        : 0;
    }

    String title() {
        return title;
    }

    String binlogRemedy() {
        return binlogRemedy;
    }

    /** Where the settings are that only a restart applies. */
    String startupSettings() {
        return this == SELF ? "the source's my.cnf" : settings;
    }

    /** The remedy that sets a variable for good. */
    String set(SourceServer server, String variable, String value) {
        if (this != SELF) {
            return "Set " + variable + " to " + value + " in " + settings + ".";
        }
        return server.isMySqlAtLeast(80000)
                ? "Run on the source: SET PERSIST " + variable + " = " + value + ";"
                : "Run on the source: SET GLOBAL " + variable + " = " + value + "; and put " + variable + "=" + value
                        + " under [mysqld] in the source's my.cnf.";
    }
}
