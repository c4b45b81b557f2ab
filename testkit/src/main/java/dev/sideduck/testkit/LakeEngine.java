package dev.sideduck.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Real Trino or Spark in a JVM of its own, with an Iceberg catalog named {@code lake}. Maven fetches it on first use.
 * The process reads a statement from each line of its input, answers with serialized lists, and ends with its input.
 */
public final class LakeEngine implements AutoCloseable {
    private static final int TRINO_JAVA = 25;

    private final ScratchDirectory directory = new ScratchDirectory("lake-engine");
    private final Process process;
    private @Nullable ObjectInputStream answers;

    private LakeEngine(String name, List<String> java, Map<String, String> catalog) throws IOException {
        String source = name + "Engine.java";
        List<String> command = new ArrayList<>(java);
        command.addAll(List.of(
                "-Djava.io.tmpdir=" + directory.path(),
                "-Duser.timezone=UTC",
                "@" + classPath(name.toLowerCase(Locale.ROOT))));
        command.add(
                Files.writeString(directory.resolve(source), resource(source)).toString());
        catalog.forEach((key, value) -> command.add(key + "=" + value));
        ProcessBuilder builder =
                new ProcessBuilder(command).directory(directory.path().toFile());
        builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
        builder.environment().put("SPARK_LOCAL_IP", FreePorts.LOOPBACK);
        process = builder.redirectError(directory.resolve("log").toFile()).start();
    }

    public static LakeEngine trino(Map<String, String> catalog) throws IOException {
        String java = Runtime.version().feature() >= TRINO_JAVA ? Programs.java() : java25();
        return new LakeEngine(
                "Trino",
                List.of(
                        java,
                        "-Xmx3g",
                        "--add-modules=jdk.incubator.vector",
                        "--enable-native-access=ALL-UNNAMED",
                        "--sun-misc-unsafe-memory-access=allow",
                        "-Djdk.attach.allowAttachSelf=true"),
                catalog);
    }

    public static LakeEngine spark(Map<String, String> catalog) throws IOException {
        List<String> java = new ArrayList<>(List.of(
                Programs.java(), "-Xmx1500m", "-XX:TieredStopAtLevel=1", "-Dio.netty.tryReflectionSetAccessible=true"));
        Stream.of("java.nio", "sun.nio.ch", "sun.util.calendar", "java.lang.invoke")
                .forEach(open -> java.add("--add-opens=java.base/" + open + "=ALL-UNNAMED"));
        return new LakeEngine("Spark", java, catalog);
    }

    private static String resource(String name) {
        return Resources.text(LakeEngine.class, "engines/" + name);
    }

    private static String java25() {
        Path root = ServerCache.entry("jdk-25", entry -> {
            String unpack = Resources.text(LakeEngine.class, "unpack.sh");
            Programs.output(
                    List.of(
                            "env",
                            "DEBIAN_SUITE=trixie",
                            "bash",
                            "-c",
                            unpack,
                            "unpack",
                            entry.toString(),
                            "debian",
                            "openjdk-25-jdk-headless"),
                    "");
            Programs.output(List.of("bash", "-c", resource("java25.sh"), "java25", entry.toString()), "");
        });
        return root.resolve("java").toString();
    }

    /** A file of arguments, as the class path is too long for a command line. */
    private Path classPath(String engine) throws IOException {
        Path pom = Files.writeString(directory.resolve("pom.xml"), resource(engine + ".xml"));
        Path file = directory.resolve("classpath");
        Programs.output(
                List.of(
                        "mvn",
                        "-B",
                        "-q",
                        "-f",
                        pom.toString(),
                        "org.apache.maven.plugins:maven-dependency-plugin:3.9.0:build-classpath",
                        "-Dmdep.outputFile=" + file),
                "");
        return Files.writeString(file, "-cp \"" + Files.readString(file) + "\"");
    }

    /** Each row by its columns' names, with values of the JDK's types. A struct is a list. */
    @SuppressWarnings("BanSerializableRead") // The writer is our own child process.
    public List<Map<String, Object>> rows(String sql) {
        try {
            process.getOutputStream().write((sql + "\n").getBytes(UTF_8));
            process.getOutputStream().flush();
            if (answers == null) {
                answers = new ObjectInputStream(process.getInputStream());
            }
            Object answer = answers.readObject();
            if (!(answer instanceof List<?> lines)) {
                throw new IllegalStateException(answer + "\nin: " + sql);
            }
            List<?> names = (List<?>) lines.get(0);
            return lines.stream()
                    .skip(1)
                    .map(values -> row(names, (List<?>) values))
                    .toList();
        } catch (IOException | ClassNotFoundException e) {
            throw new IllegalStateException(
                    "The engine has ended:\n"
                            + Programs.output(
                                    List.of(
                                            "tail",
                                            "-60",
                                            directory.resolve("log").toString()),
                                    ""),
                    e);
        }
    }

    private static Map<String, Object> row(List<?> names, List<?> values) {
        Map<String, Object> row = new LinkedHashMap<>();
        for (int i = 0; i < names.size(); i++) {
            row.put(String.valueOf(names.get(i)), values.get(i));
        }
        return row;
    }

    public long pid() {
        return process.pid();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
        directory.close();
    }
}
