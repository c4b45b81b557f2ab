package dev.sideduck.testkit;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A server that runs as a child process, on a copy of a data directory that was initialised once. */
final class LocalHost implements ServerHost {
    private final Installation installation;
    private final int port;
    private final ScratchDirectory directory = new ScratchDirectory("sideduck-mysql");
    private @Nullable ChildProcess process;

    LocalHost(Installation installation, int port, List<String> options) {
        this.installation = installation;
        this.port = port;
        List<String> fixed =
                options.stream().filter(LocalHost::isFixedAtInitialisation).toList();
        String name = installation.name() + ".data" + String.join("", fixed);
        Path template = ServerCache.entry(name, entry -> initialise(entry, fixed));
        Programs.output(
                List.of(
                        "cp",
                        "-Rp",
                        template.resolve("data").toString(),
                        directory.path().toString()),
                "");
    }

    private static boolean isFixedAtInitialisation(String option) {
        return option.replace('_', '-').matches("--(lower-case-table-names|innodb-page-size)=.*");
    }

    private void initialise(Path template, List<String> options) throws IOException {
        Path data = Files.createDirectories(template.resolve("data"));
        List<String> command = serverCommand(template);
        command.addAll(options);
        command.add(installation.flavor().isMariaDb() ? "--bootstrap" : "--initialize-insecure");
        Programs.output(command, installation.flavor().isMariaDb() ? mariaDbSystemTables() : "");
        // Each copy then draws its own server UUID.
        Files.deleteIfExists(data.resolve("auto.cnf"));
    }

    private String mariaDbSystemTables() throws IOException {
        StringBuilder sql = new StringBuilder("CREATE DATABASE mysql;\nUSE mysql;\nSET @auth_root_socket=NULL;\n");
        for (String part : List.of("system_tables", "performance_tables", "system_tables_data")) {
            sql.append(Files.readString(sharedData().resolve("mariadb_" + part + ".sql")));
        }
        return sql.toString();
    }

    private Path sharedData() {
        return installation.base().resolve(installation.flavor().isMariaDb() ? "share/mariadb" : "share/mysql");
    }

    private List<String> serverCommand(Path home) {
        List<String> command = installation.command(installation.flavor().serverProgram());
        command.addAll(List.of(
                "--no-defaults",
                "--user=" + System.getProperty("user.name"),
                "--basedir=" + installation.base(),
                "--datadir=" + home.resolve("data"),
                "--secure-file-priv=" + home,
                "--innodb-use-native-aio=0"));
        if (Files.isDirectory(sharedData().resolve("english"))) {
            command.add("--lc-messages-dir=" + sharedData());
        }
        return command;
    }

    @Override
    public void launch(List<String> options) {
        List<String> command = new ArrayList<>(serverCommand(directory.path()));
        command.addAll(List.of(
                "--loose-mysqlx=OFF",
                "--bind-address=" + FreePorts.LOOPBACK,
                "--port=" + port,
                "--socket=" + directory.resolve("socket"),
                "--pid-file=" + directory.resolve("pid")));
        command.addAll(options);
        process = ChildProcess.start(new ProcessBuilder(command), directory.resolve("server.log"));
    }

    @Override
    public boolean isAlive() {
        return process != null && process.isAlive();
    }

    @Override
    public void stop() {
        if (process != null) {
            process.terminate();
        }
    }

    @Override
    public void kill() {
        if (process != null) {
            process.kill();
        }
    }

    @Override
    public String log() {
        return process == null ? "" : process.log();
    }

    @Override
    public InetSocketAddress addressForPeers() {
        return InetSocketAddress.createUnresolved(FreePorts.LOOPBACK, port);
    }

    @Override
    public String share(Path file) {
        return file.toAbsolutePath().toString();
    }

    @Override
    public byte[] readDataFile(String name) throws IOException {
        return Files.readAllBytes(directory.resolve("data").resolve(name));
    }

    @Override
    public void writeDataFile(String name, byte[] content) throws IOException {
        Files.write(directory.resolve("data").resolve(name), content);
    }

    @Override
    public void destroy() {
        kill();
        directory.close();
    }
}
