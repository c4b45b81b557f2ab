package dev.sideduck.proxy.config;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.proxy.auth.User;
import dev.sideduck.replicator.SetupException;
import dev.sideduck.replicator.SourceConfig;
import dev.sideduck.replicator.TableRule;
import dev.sideduck.testkit.Await;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigTest {
    private static final String SOURCE = "source: mysql://reader:s3cret@db/shop\n";
    private static final String SAMPLE = SOURCE + """
            http_port: 8080
            query_timeout: 1m30s
            tables:
              - {name: shop.audit_*, mode: off}
              - name: shop.*
                exclude_columns: [password_hash, größe]
            users:
              - {name: ops, password: 0123, admin: true}
              - {name: report, password: " x ", tables: [shop.order*]}
            """;

    @TempDir
    Path directory;

    private Config read(byte[] file, Map<Key, String> flags, Map<String, String> variables) throws IOException {
        Path path = Files.write(directory.resolve("sideduck.yaml"), file);
        return Config.of(new Layers(flags, variables, path.toString()));
    }

    private Config read(String yaml) throws IOException {
        return read(yaml.getBytes(UTF_8), Map.of(), Map.of());
    }

    private static Config fromFlags(Map<Key, String> flags) {
        return Config.of(new Layers(flags, Map.of(), null));
    }

    @Test
    void readsAFileAsEditorsSaveIt() throws IOException {
        for (byte[] saved : List.of(
                SAMPLE.getBytes(UTF_8),
                ("\uFEFF" + SAMPLE.replace("\n", "  \r\n")).getBytes(UTF_8),
                ("\uFEFF" + SAMPLE).getBytes(UTF_16LE),
                SAMPLE.replace("http_port", "HTTP-Port").replace("off", "OFF").getBytes(UTF_8))) {
            Config config = read(saved, Map.of(), Map.of());

            assertThat(config.listeners().http().getPort()).isEqualTo(8080);
            assertThat(config.queries().timeout()).isEqualTo(Duration.ofSeconds(90));
            assertThat(config.replicator().rules())
                    .extracting(TableRule::pattern, TableRule::mode, TableRule::excludedColumns)
                    .containsExactly(
                            tuple("shop.audit_*", TableRule.Mode.OFF, List.of()),
                            tuple("shop.*", TableRule.Mode.BINLOG, List.of("password_hash", "größe")));
            assertThat(config.users().logIn("ops", "0123").map(User::administrator))
                    .contains(true);
            assertThat(config.users().find("reader")).isEmpty();
            User report = config.users().logIn("report", " x ").orElseThrow();
            assertThat(report.mayRead(new TableName("shop", "orders"))).isTrue();
            assertThat(report.mayRead(new TableName("shop", "customers"))).isFalse();
        }
        assertThatThrownBy(() -> read(SAMPLE.getBytes(ISO_8859_1), Map.of(), Map.of()))
                .hasMessageContaining("save it as UTF-8");
    }

    @Test
    void aFlagBeatsAVariableAndAVariableBeatsTheFile() throws IOException {
        Config config = read(
                (SOURCE + "http_port: 1\nmysql_port: 2\nmetrics_port: 3\n").getBytes(UTF_8),
                Map.of(Key.HTTP_PORT, "10"),
                Map.of(
                        "SIDEDUCK_HTTP_PORT", "11",
                        "SIDEDUCK_MYSQL_PORT", "12",
                        "SIDEDUCK_METRICS_PORT", "tcp://service:9380"));

        assertThat(config.listeners().http().getPort()).isEqualTo(10);
        assertThat(config.listeners().mysql().getPort()).isEqualTo(12);
        assertThat(config.listeners().metrics().getPort()).isEqualTo(3);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            htp_port: 1                                | line 2: htp_port: unknown key; the nearest valid key is 'http_port'
            tables:~  - {name: a.b, exclude: [c]}      | line 3: exclude: unknown key; the nearest valid key is 'exclude_columns'
            tables: [orders]                           | 'orders' must be database.table
            tables: [{name: a.b, mode: fast}]          | expected one of binlog
            tables: [{name: a.b, cursor: c}]           | cursor: this key needs mode: cursor
            tables: [{name: a.b, mode: full, history: true}] | history: this key needs mode: binlog
            drift: ignore                              | expected one of add, skip, pause
            data:\u00A0here                            | line 2: this has a no-break space
            tables: []                                 | list at least one table
            tables:~  name: a.b                        | expected a list
            http_port: 70000                           | expected a whole number from 0 to 65535, not '70000'
            http_port:                                 | line 2: http_port: the value is missing
            source: mysql://a@b                        | line 2: source: this key is given twice
            memory: 512                                | expected at least 384MiB
            memory: lots                               | expected a size
            query_timeout: soon                        | expected a time above zero
            tls_cert: cert.pem                         | TLS needs both
            source_ssl_ca: none.pem                    | none.pem is not a file
            users: [{name: a}]                         | needs a password
            users: [{name: a, password: s3cret, admin: yes, tables: [a.b]}] | remove tables or admin
            tables:~^- a.b                             | line 3: YAML is indented with spaces, not tabs
            source_password: *s3cret                   | line 2: put a value in quotes
            source_password: !s3cret                   | put a value in quotes
            source_password: #s3cret                   | in quotes if it starts with #
            source_password: "s3cret                   | this is not valid YAML
            users: [{name: a, password:s3cret}]        | a colon, a space and then the value
            source_password: s3cret~source_password_file: x | Give only one of these
            tables: &a [*a]                            | nested too deeply
            bind: 0.0.0.0~users: [{name: a, password: ''}] | has no password, so Sideduck will not listen on 0.0.0.0
            """)
    void aMistakeIsNamedWithoutItsSecrets(String lines, String message) {
        assertThatThrownBy(() -> read(SOURCE + lines.replace('~', '\n').replace('^', '\t') + "\n"))
                .isInstanceOf(SetupException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("s3cret");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mysql://u:p@h                          | u@h:3306       | p       | PREFERRED
            mysql://u:p@ss/w#r+d:@h:1/shop         | u@h:1/shop     | p@ss/w#r+d: | PREFERRED
            jdbc:mysql://u%40x:%25@[::1]:2/        | u@x@::1:2      | %       | PREFERRED
            MariaDB://u:p@h/a%20b?sslMode=required | u@h:3306/a b   | p       | REQUIRED
            """)
    void readsASourceUrl(String url, String shown, String password, SourceConfig.TlsMode mode) {
        SourceConfig source = fromFlags(Map.of(Key.SOURCE, url)).replicator().source();

        assertThat(source).hasToString(shown);
        assertThat(source.password().get()).isEqualTo(password);
        assertThat(source.tlsMode()).isEqualTo(mode);
    }

    @ParameterizedTest
    @CsvSource({
        "postgres://u:s3cret@h",
        "mysql://u:s3cret%@h",
        "mysql://u:s3cret@h:99999",
        "mysql://u@h?password=s3cret"
    })
    void aBadUrlIsNotQuoted(String url) {
        assertThatThrownBy(() -> fromFlags(Map.of(Key.SOURCE, url)))
                .hasMessageStartingWith("--source: ")
                .hasMessageNotContaining("s3cret");
    }

    @Test
    void aPasswordFileIsFoundBesideTheConfigAndMayBeRotated() throws IOException {
        Path secret = Files.writeString(directory.resolve("secret"), "\uFEFFfirst \r\n");
        Config config = read(SOURCE + "source_password_file: secret\n");
        assertThat(config.replicator().source().password().get()).isEqualTo("first ");

        Files.writeString(secret, "second\n");

        Await.until(
                "the new password",
                () -> config.users().logIn("reader", "second").isPresent());
    }

    @Test
    void listsWorkAsFlags() {
        Config config = fromFlags(Map.of(
                Key.SOURCE, "mysql://u@h",
                Key.TABLES, "a.b, c.*",
                Key.USERS, "[{name: x, password: y}]",
                Key.CACHE, "off"));

        assertThat(config.replicator().rules()).extracting(TableRule::pattern).containsExactly("a.b", "c.*");
        assertThat(config.users().logIn("x", "y")).isPresent();
        assertThat(config.queries().cacheBytes()).isZero();
    }

    @ParameterizedTest
    @CsvSource({"1GiB,1073741824", "1 Gi,1073741824", "1g,1073741824", "1.5GB,1500000000", "400MiB,419430400"})
    void theSharesFitTheBudget(String size, long bytes) {
        MemoryBudget memory =
                fromFlags(Map.of(Key.SOURCE, "mysql://u@h", Key.MEMORY, size)).memory();

        assertThat(memory.total()).isEqualTo(bytes);
        assertThat(memory.heap() + memory.duckDb() + memory.results() + memory.replicationBuffers())
                .isLessThan(bytes - (128 << 20));
    }

    @Test
    void aMisspeltVariableGetsAWarning() {
        Layers layers = new Layers(Map.of(), Map.of("SIDEDUCK_SOURSE", "x", "SIDEDUCK_SERVICE_HOST", "y"), null);

        assertThat(layers.warnings()).singleElement().asString().contains("did you mean SIDEDUCK_SOURCE?");
    }

    @Test
    void theManualListsEveryKey() throws IOException {
        String manual = Files.readString(Path.of("../docs/configuration.md"));

        assertThat(Key.values()).allSatisfy(key -> assertThat(manual).contains("`" + key.fileKey() + "`"));
    }
}
