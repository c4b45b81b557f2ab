package dev.sideduck.proxy.clients;

import static dev.sideduck.testkit.MySqlServer.HOST;
import static dev.sideduck.testkit.MySqlServer.PASSWORD;
import static dev.sideduck.testkit.MySqlServer.USER;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.testkit.MySqlClient;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.Programs;
import dev.sideduck.testkit.Resources;
import dev.sideduck.testkit.SideduckProcess;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each program prints the same against the jar as against MySQL. */
@Tag("clients")
class ClientsIT {
    private static final String DATABASE = "shop";

    private static ClientPrograms programs;
    private static MySqlServer mysql;
    private static SideduckProcess sideduck;

    @BeforeAll
    static void start() throws Exception {
        programs = new ClientPrograms();
        mysql = MySqlServer.start();
        for (String zone : List.of("UTC", "Europe/Berlin", "America/Sao_Paulo", "Asia/Kolkata")) {
            mysql.runScript("mysql", programs.run("mysql_tzinfo_to_sql", ClientPrograms.zoneFile(zone), zone));
        }
        mysql.execute("CREATE DATABASE " + DATABASE, "GRANT SHOW VIEW, LOCK TABLES, PROCESS ON *.* TO " + USER);
        mysql.runScript(
                DATABASE,
                Resources.text(ClientsIT.class, "/dev/sideduck/proxy/sql/shop.sql")
                        + Resources.text(ClientsIT.class, "reviews.sql"));
        sideduck = new SideduckProcess(mysql.sourceUrl(DATABASE)).start();
    }

    @AfterAll
    static void stop() throws Exception {
        for (AutoCloseable each : new AutoCloseable[] {sideduck, mysql, programs}) {
            if (each != null) {
                each.close();
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "python3, django_orm.py",
        "python3, sqlalchemy_pandas.py",
        "python3, odbc.py",
        "python3, bi_time_zones.py",
        "node, mysql2.js",
        "node, sequelize.js",
        "ruby, active_record.rb",
        "php, laravel.php",
        "php, pdo.php"
    })
    void libraries(String interpreter, String script) {
        compare(port -> programs.run(interpreter, script, port, DATABASE, USER, PASSWORD));
    }

    /** The dumps differ in a view's definer and the like, so each is loaded into MySQL and compared there. */
    @ParameterizedTest
    @CsvSource({
        "mysqldump, --opt",
        "mysqldump, --single-transaction --hex-blob --skip-extended-insert",
        // It writes the values of generated columns, which MySQL does not load.
        "mariadb-dump, --opt --ignore-table=shop.reviews",
        "mariadb-dump, --single-transaction --order-by-primary --ignore-table=shop.reviews"
    })
    void dumps(String program, String options) {
        compare(port -> {
            String complaints = dump(program, port, options + " --result-file=dump.sql " + DATABASE);
            assertThat(complaints).doesNotContainIgnoringCase("error");
            mysql.execute("DROP DATABASE IF EXISTS loaded", "CREATE DATABASE loaded");
            load(programs.file("dump.sql"));
            return dump("mysqldump", mysql.port(), "--hex-blob loaded").replace("\n-- ", "\n# ");
        });
    }

    /** A dump holds raw bytes, so it cannot pass through a string. */
    private static void load(Path dump) {
        List<String> command = new ArrayList<>(MySqlClient.program());
        command.addAll(List.of("-h" + HOST, "-P" + mysql.port(), "-uroot", "loaded"));
        assertThat(Programs.run(new ProcessBuilder(command).redirectInput(dump.toFile()), ""))
                .isEqualTo(new Programs.Outcome(0, ""));
    }

    private static String dump(String program, int port, String options) {
        // MySQL could not load its own GTIDs.
        String gtids = program.equals("mysqldump") && port == mysql.port() ? " --set-gtid-purged=OFF" : "";
        String arguments = "--no-defaults -h%s -P%s -u%s -p%s --skip-dump-date%s %s"
                .formatted(HOST, port, USER, PASSWORD, gtids, options);
        return programs.run(program, (Object[]) arguments.split(" "));
    }

    @Test
    void mycli() {
        compare(port -> programs.run(
                "mycli",
                "mysql://%s:%s@%s:%s/%s".formatted(USER, PASSWORD, HOST, port, DATABASE),
                "--execute",
                "\\dt; \\dt reviews; SELECT * FROM reviews ORDER BY id; SELECT * FROM spending ORDER BY id"));
    }

    private static void compare(IntFunction<String> outputOnPort) {
        Outputs.assertSame(outputOnPort.apply(mysql.port()), outputOnPort.apply(sideduck.mysqlPort()));
    }
}
