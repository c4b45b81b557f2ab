package dev.sideduck.proxy.clients;

import static dev.sideduck.testkit.MySqlServer.HOST;
import static dev.sideduck.testkit.MySqlServer.PASSWORD;
import static dev.sideduck.testkit.MySqlServer.USER;

import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.Resources;
import dev.sideduck.testkit.SideduckProcess;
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
        mysql.execute("CREATE DATABASE " + DATABASE, "GRANT SHOW VIEW, LOCK TABLES, PROCESS, RELOAD ON *.* TO " + USER);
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
        "php, pdo.php"
    })
    void libraries(String interpreter, String script) {
        compare(port -> programs.run(interpreter, script, port, DATABASE, USER, PASSWORD));
    }

    @ParameterizedTest
    @CsvSource({
        "mysqldump, --opt",
        "mysqldump, --single-transaction --hex-blob --complete-insert --databases",
        "mariadb-dump, --opt",
        "mariadb-dump, --single-transaction --order-by-primary"
    })
    void dumps(String program, String options) {
        compare(port -> {
            List<String> arguments = new ArrayList<>(List.of(
                    "--no-defaults", "-h" + HOST, "-P" + port, "-u" + USER, "-p" + PASSWORD, "--skip-dump-date"));
            arguments.addAll(List.of(options.split(" ")));
            arguments.add(DATABASE);
            return programs.run(program, arguments.toArray()).replace("\n-- ", "\n# ");
        });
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
