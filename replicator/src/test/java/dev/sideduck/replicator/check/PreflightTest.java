package dev.sideduck.replicator.check;

import static dev.sideduck.replicator.check.Checks.source;
import static dev.sideduck.replicator.check.Finding.Status.FAILURE;
import static dev.sideduck.replicator.check.Finding.Status.UNREACHABLE;
import static dev.sideduck.replicator.check.Finding.Status.WARNING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.replicator.ReplicatorConfig;
import dev.sideduck.replicator.SourceConfig;
import dev.sideduck.replicator.SourceConfig.TlsMode;
import dev.sideduck.replicator.TableRule;
import dev.sideduck.replicator.inspect.ServerInspector;
import dev.sideduck.replicator.source.BinlogStatus;
import dev.sideduck.testkit.FaultProxy;
import dev.sideduck.testkit.Flavor;
import dev.sideduck.testkit.FreePorts;
import dev.sideduck.testkit.MySqlServer;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PreflightTest {
    private static final Pattern STATEMENT = Pattern.compile("(GRANT|SET|ALTER|CREATE) [^;]*;");
    private static final String REPLICATION = "REPLICATION SLAVE, REPLICATION CLIENT ON *.*";

    private final MySqlServer mysql = MySqlServer.shared();
    private final String database = mysql.createDatabase("check");
    private final String user = database + "_user";
    private final SourceConfig source = source(mysql.port(), user, database);
    private Checks checks;

    @BeforeEach
    void createUser(@TempDir Path directory) {
        checks = new Checks(directory.resolve("new/data"));
        mysql.executeIn(
                database,
                "CREATE TABLE a (id INT, secret INT)",
                "CREATE TABLE b (id INT)",
                "CREATE USER " + user + " IDENTIFIED BY '" + MySqlServer.PASSWORD + "'");
    }

    @Test
    void passesWithTheDocumentedGrantsAndLeavesNoTrace() {
        SourceConfig all = source(mysql.port(), MySqlServer.USER, null);
        assertThat(checks.problems(all)).noneMatch(finding -> finding.status() != WARNING);
        assertThat(checks.all(source(mysql.port(), MySqlServer.USER, database)))
                .extracting(Finding::name)
                .containsExactly(
                        "connection", "log-in", "TLS", "replication grants", "tables", "binlog", "data directory");
        assertThat(checks.directory().getParent()).doesNotExist();
    }

    @Test
    void printsGrantsThatPutThingsRight() {
        List<Finding> problems = checks.problems(source);
        assertThat(problems).extracting(Finding::name).containsExactly("replication grants", "tables");
        assertThat(problems.get(0).remedy()).contains(REPLICATION);
        problems.forEach(finding -> applyRemedy(mysql, finding));
        assertThat(checks.problems(source)).isEmpty();
    }

    @Test
    void namesOnlyTheMissingPrivilege() {
        grant("SELECT, REPLICATION CLIENT ON *.*");
        checks.expect(source, FAILURE, "replication grants", "GRANT REPLICATION SLAVE ON *.* TO '" + user + "'@'%';");
    }

    @Test
    void seesGrantsOnSingleTablesAndColumns() {
        grant(REPLICATION, "SELECT ON " + database + ".b");
        checks.expect(source, WARNING, "tables", "GRANT SELECT ON `" + database + "`.*");
        grant("SELECT (id) ON " + database + ".a");
        assertThat(checks.expect(source, FAILURE, "tables", "GRANT SELECT").detail())
                .endsWith(database + ".a");
    }

    @Test
    void namesHiddenViewsAndFunctionsAndTablesThatCannotBeFed() {
        mysql.executeIn(
                database,
                "CREATE VIEW v AS SELECT id FROM a",
                "CREATE TABLE part (id INT) ENGINE=MyISAM",
                "CREATE TABLE whole (id INT) ENGINE=MERGE UNION=(part)");
        grant(REPLICATION, "SELECT ON " + database + ".*");
        List<Finding> problems = checks.problems(source);
        assertThat(problems).extracting(Finding::status).containsOnly(WARNING);
        assertThat(problems.get(0).asProblem()).contains(database + ".whole", "mode: full");
        assertThat(problems.get(1).detail()).endsWith(database + ".v");
        applyRemedy(mysql, problems.get(1));
        assertThat(checks.problems(source)).hasSize(1);

        String hidden = checks.all(source).stream()
                .filter(finding -> finding.name().equals("stored functions"))
                .findFirst()
                .orElseThrow()
                .detail();
        mysql.execute(hidden.substring(hidden.indexOf("GRANT")));
        assertThat(checks.all(source)).extracting(Finding::name).doesNotContain("stored functions");
    }

    @Test
    void refusesAnExclusionThatNamesNoColumnUnlessThereIsACopy() {
        grant("SELECT, " + REPLICATION);
        TableRule rule = new TableRule(database + ".*", TableRule.Mode.BINLOG, List.of("secret", "secert"));
        ReplicatorConfig config = new ReplicatorConfig(source, checks.directory(), List.of(rule), 0, 0);
        for (boolean hasCopy : new boolean[] {false, true}) {
            assertThat(Preflight.run(config, hasCopy))
                    .filteredOn(finding -> finding.detail().contains("exclude_columns"))
                    .singleElement()
                    .satisfies(finding -> {
                        assertThat(finding.detail()).contains("secert").doesNotContain("secret");
                        assertThat(finding.status()).isEqualTo(hasCopy ? WARNING : FAILURE);
                    });
        }
    }

    @Test
    void countsARoleOnlyOnceItIsActive() {
        assumeTrue(mysql.flavor() != Flavor.MYSQL_5_7);
        String role = database + "_role";
        mysql.execute("CREATE ROLE " + role, "GRANT SELECT, " + REPLICATION + " TO " + role);
        grant(role);
        String remedy = checks.problems(source).get(0).remedy();
        mysql.execute(remedy.substring(remedy.indexOf("SET DEFAULT ROLE")));
        assertThat(checks.problems(source)).isEmpty();
    }

    @Test
    void explainsARefusedLogIn() {
        grant("SELECT, " + REPLICATION);
        checks.expect(source(mysql.port(), "nobody", database), FAILURE, "log-in", "CREATE USER 'nobody'@'%'");
        mysql.execute("ALTER USER " + user + " ACCOUNT LOCK");
        applyRemedy(mysql, checks.expect(source, FAILURE, "log-in", "ACCOUNT UNLOCK"));
        mysql.execute("ALTER USER " + user + " PASSWORD EXPIRE");
        checks.expect(source, FAILURE, "log-in", "IDENTIFIED BY");
    }

    @Test
    void logsInWithEachPluginWithAndWithoutTls() {
        assumeTrue(mysql.flavor() == Flavor.MYSQL_9 || mysql.flavor() == Flavor.MYSQL_8_4);
        grant("SELECT, " + REPLICATION);
        String password = "pässwörd-密码-longer-than-the-scramble";
        for (String plugin : List.of("sha256_password", "caching_sha2_password")) {
            for (TlsMode mode : List.of(TlsMode.DISABLED, TlsMode.REQUIRED)) {
                String usable =
                        Charset.defaultCharset().equals(StandardCharsets.UTF_8) ? password : MySqlServer.PASSWORD;
                mysql.execute("ALTER USER " + user + " IDENTIFIED WITH " + plugin + " BY '" + usable + "'");
                assertThat(checks.problems(new SourceConfig(
                                MySqlServer.HOST, mysql.port(), user, () -> usable, database, mode, null)))
                        .isEmpty();
            }
        }
    }

    @Test
    void tellsAnUnreachableSourceFromAMisconfiguredOne() {
        checks.expect(source(FreePorts.free(), user, database), UNREACHABLE, "connection", "Start MySQL");
        try (FaultProxy proxy = new FaultProxy(mysql.port())) {
            proxy.refuse();
            checks.expect(source(proxy.port(), user, database), UNREACHABLE, "connection", "this port");
            proxy.heal();
            proxy.cutAfter(300);
            checks.expect(source(proxy.port(), user, database), UNREACHABLE, "connection", "this port");
        }
    }

    @Test
    void refusesAnUnknownDatabaseAndAFileAsDirectory() throws IOException {
        checks.expect(source(mysql.port(), MySqlServer.USER, "absent"), FAILURE, "tables", "CREATE DATABASE `absent`");
        Files.createFile(checks.directory().getParent());
        checks.expect(source(mysql.port(), MySqlServer.USER, database), FAILURE, "data directory", "--data");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
aurora_version | 3.08.0 | Amazon Aurora | rds_set_configuration
basedir | /rdsdbbin/mysql-8.0.40.R1/ | Amazon RDS | rds_set_configuration
version | 8.0.37-google | the binlog is kept | database flags
version | 8.0.40-azure | kept for 0 seconds | server parameters
""")
    void givesAManagedServicesOwnRemedy(String variable, String value, String detail, String remedy)
            throws SQLException {
        Map<String, String> variables = Map.of(
                variable, value, "log_bin", "ON", "binlog_expire_logs_seconds", value.contains("azure") ? "0" : "60");
        try (Connection connection = mysql.connect()) {
            SourceServer real = ServerInspector.read(connection);
            SourceServer managed =
                    new SourceServer(real.mariaDb(), real.version(), "UTC", variables, Map.of(), Map.of());
            Finding finding = BinlogCheck.of(new BinlogStatus(connection, managed), source)
                    .run(List.of(), List.of())
                    .get(0);
            assertThat(finding.detail()).contains(detail);
            assertThat(finding.remedy()).contains(remedy);
        }
    }

    @Test
    void findsBinlogSettingsThatLoseChanges() {
        try (MySqlServer own = MySqlServer.start("--binlog-format=MIXED", "--binlog-ignore-db=quiet")) {
            own.execute("CREATE DATABASE quiet", "CREATE DATABASE shop");
            SourceConfig shop = source(own.port(), MySqlServer.USER, "shop").acceptingFilters(true);
            applyRemedy(own, checks.expect(shop, FAILURE, "binlog", "binlog_format = ROW"));
            checks.expect(shop.acceptingFilters(false), FAILURE, "binlog", "accept_binlog_filters");
            assertThat(checks.problems(shop)).isEmpty();
            checks.expect(
                    source(own.port(), MySqlServer.USER, "quiet").acceptingFilters(true),
                    FAILURE,
                    "binlog",
                    "binlog-ignore-db");
            if (own.flavor() != Flavor.MYSQL_5_7) {
                own.execute("SET GLOBAL binlog_expire_logs_seconds = 60");
                applyRemedy(own, checks.expect(shop, WARNING, "binlog", "binlog_expire_logs_seconds"));
            }

            assertManagedRemedies(own, shop);

            own.restartWith("--log-slave-updates=OFF", "--server-id=2");
            own.administer("CHANGE MASTER TO " + mysql.asPrimary());
            if (own.flavor().isMariaDb()) {
                own.execute("START SLAVE SQL_THREAD");
            }
            checks.expect(shop, FAILURE, "binlog", "log_slave_updates=ON");

            own.administer("STOP SLAVE", "RESET SLAVE ALL");
            own.restartWith("--skip-log-bin");
            checks.expect(shop, FAILURE, "binlog", "log_bin=binlog");
        }
    }

    /** Gives the server the table by which RDS is known. */
    private void assertManagedRemedies(MySqlServer own, SourceConfig shop) {
        own.execute(
                "CREATE TABLE mysql.rds_configuration (name VARCHAR(100), value VARCHAR(100))",
                "INSERT INTO mysql.rds_configuration VALUES ('binlog retention hours', NULL)");
        checks.expect(shop, WARNING, "binlog", "CALL mysql.rds_set_configuration('binlog retention hours'");
        own.execute("UPDATE mysql.rds_configuration SET value = 24", "SET GLOBAL binlog_format = MIXED");
        checks.expect(shop, FAILURE, "binlog", "DB parameter group");
        own.execute("DROP TABLE mysql.rds_configuration", "SET GLOBAL binlog_format = ROW");
    }

    private void grant(String... grants) {
        for (String grant : grants) {
            mysql.execute("GRANT " + grant + " TO " + user);
        }
    }

    private static void applyRemedy(MySqlServer server, Finding finding) {
        server.execute(STATEMENT
                .matcher(finding.remedy())
                .results()
                .findFirst()
                .orElseThrow()
                .group());
    }
}
