package dev.sideduck.testkit.demo;

import dev.sideduck.testkit.Flavor;
import dev.sideduck.testkit.FreePorts;
import dev.sideduck.testkit.MySqlClient;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.Resources;
import dev.sideduck.testkit.RunSql;
import dev.sideduck.testkit.ScratchDirectory;
import dev.sideduck.testkit.SideduckProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLRecoverableException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** {@code ./sideduck demo}: runs until it is interrupted, and leaves nothing behind. */
public final class Demo {
    private static final String DATABASE = "shop";
    private static final long PAUSE_MILLIS = 50;
    private static final Map<String, Integer> USUAL_PORTS =
            Map.of("--mysql-port", 3307, "--http-port", 7380, "--metrics-port", 9380);

    private Demo() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        boolean withLake = List.of(arguments).equals(List.of("--lake"));
        if (arguments.length > 0 && !withLake) {
            System.err.println(
                    "The demo starts a throwaway MySQL, a sample shop and Sideduck. Its one option, --lake, keeps Iceberg tables too.");
            System.exit(2);
        }
        System.out.println("Starting a throwaway " + Flavor.selected() + "...");
        try (MySqlServer server = MySqlServer.start();
                SideduckProcess sideduck = new SideduckProcess(server.sourceUrl(DATABASE));
                ScratchDirectory scratch = new ScratchDirectory("sideduck-demo")) {
            System.out.println("Loading the sample shop...");
            server.execute("CREATE DATABASE " + DATABASE + " CHARACTER SET utf8mb4");
            SampleShop.load(server, DATABASE);

            System.out.println("Starting Sideduck...");
            USUAL_PORTS.forEach((flag, port) -> {
                if (FreePorts.isFree(port)) {
                    sideduck.flag(flag, port.toString());
                }
            });
            Path lake = scratch.resolve("lake");
            if (withLake) {
                sideduck.flag("--lake", lake.toString()).flag("--lake-every", "5s");
            }
            sideduck.start();
            System.out.print(guide(
                    server,
                    sideduck,
                    client(scratch),
                    withLake ? Resources.text(Demo.class, "lake.txt").replace("{lake}", lake.toString()) : ""));
            String ending = keepBusy(server, sideduck);
            // Ctrl-C reaches both servers too; in that case this JVM ends during the pause.
            Thread.sleep(1000);
            System.err.println(ending);
        }
        System.exit(1);
    }

    /** Returns why the demo cannot go on. */
    private static String keepBusy(MySqlServer server, SideduckProcess sideduck) throws InterruptedException {
        while (sideduck.isRunning()) {
            try (Connection connection = server.connect()) {
                RunSql.execute(connection, "USE " + DATABASE);
                SampleShop shop = new SampleShop(connection);
                while (sideduck.isRunning()) {
                    shop.trade();
                    Thread.sleep(PAUSE_MILLIS);
                }
            } catch (SQLException e) {
                return "The demo's MySQL has stopped, so the demo ends here. Run it again for a new one.";
            } catch (IllegalStateException e) {
                // A visitor may drop the shop's tables or kill its connection, which must not end the demo.
                if (!(e.getCause() instanceof SQLRecoverableException)) {
                    Thread.sleep(5000);
                    System.err.println("The shop could not take an order: " + e.getMessage());
                }
            }
        }
        return "Sideduck has stopped:\n" + sideduck.log();
    }

    /** A short name for the client, whose own command line can be long. */
    private static Path client(ScratchDirectory scratch) throws IOException {
        List<String> words = MySqlClient.program();
        String command = words.stream()
                .map(word -> "'" + word.replace("'", "'\\''") + "'")
                .collect(Collectors.joining(" "));
        Path script = Files.writeString(scratch.resolve("mysql"), "#!/bin/sh\nexec " + command + " \"$@\"\n");
        return Files.setPosixFilePermissions(script, PosixFilePermissions.fromString("rwx------"));
    }

    private static String guide(MySqlServer server, SideduckProcess sideduck, Path client, String more) {
        return Resources.text(Demo.class, "guide.txt")
                .replace("{more}", more)
                .replace("{mysql}", client.toString())
                .replace("{user}", MySqlServer.USER)
                .replace("{password}", MySqlServer.PASSWORD)
                .replace("{source-port}", Integer.toString(server.port()))
                .replace("{mysql-port}", Integer.toString(sideduck.mysqlPort()))
                .replace("{http-port}", Integer.toString(sideduck.httpPort()))
                .replace("{metrics-port}", Integer.toString(sideduck.metricsPort()));
    }
}
