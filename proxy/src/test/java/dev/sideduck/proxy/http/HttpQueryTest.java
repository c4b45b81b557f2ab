package dev.sideduck.proxy.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sideduck.proxy.TestSidecar;
import dev.sideduck.proxy.config.Key;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.Http;
import dev.sideduck.testkit.MySqlServer;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.ipc.ArrowStreamReader;
import org.apache.arrow.vector.types.pojo.Field;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HttpQueryTest {
    private static final String PATH = "/v1/query";
    private static final String ARROW = "application/vnd.apache.arrow.stream";
    private static final String WIDE = "123456789012345678901234567890123456789012.345";
    private static TestSidecar sidecar;
    private static Http http;

    @BeforeAll
    static void start() {
        MySqlServer mysql = MySqlServer.shared();
        String database = mysql.createDatabase("http");
        mysql.executeIn(
                database,
                "SET sql_mode = ''",
                """
                CREATE TABLE kinds (id INT(5) ZEROFILL PRIMARY KEY, big BIGINT UNSIGNED, price DECIMAL(10, 2),
                  wide DECIMAL(50, 3), ratio DOUBLE, bits BIT(12), name VARCHAR(40), raw VARBINARY(8), day DATE,
                  moment DATETIME(3), span TIME, place POINT) CHARACTER SET utf8mb4""",
                "INSERT INTO kinds VALUES (1, 18446744073709551615, 1.10, " + WIDE + ", 1e300, 2049, 'é\"😀,\\n',"
                        + " x'00ff', '0000-00-00', '2024-02-29 12:00:00.5', '-838:59:59', NULL)",
                "INSERT INTO kinds (id, name, place) VALUES (2, '', POINT(1, 2))",
                "CREATE TABLE hidden (id INT PRIMARY KEY)");
        sidecar = new TestSidecar(
                mysql.sourceUrl(database),
                Map.of(
                        Key.IDLE_TIMEOUT,
                        "3s",
                        Key.USERS,
                        "[{name: ops, password: 'p:é', admin: true}, {name: clerk, password: c, tables: ['*.kinds']}]"));
        http = sidecar.http().as("ops", "p:é");
    }

    @AfterAll
    static void stop() {
        sidecar.close();
    }

    private static Map<String, Object> duckDb(String sql) {
        return Map.of("sql", sql, "dialect", "duckdb");
    }

    private static String rows(Object request) {
        return Http.okJson(http.post(PATH, request)).path("rows").toString();
    }

    private static void assertProblem(HttpResponse<String> response, int status, String detail) {
        assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
        assertThat(response.headers().firstValue("content-type")).contains("application/problem+json");
        assertThat(Http.json(response.body()).path("detail").asText()).contains(detail);
    }

    private static Socket sendRaw(String request) throws IOException {
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), sidecar.port(Key.HTTP_PORT));
        socket.setSoTimeout((int) Await.PATIENCE.toMillis());
        socket.getOutputStream().write(request.getBytes(UTF_8));
        return socket;
    }

    private static String rawQuery(String version, String sql, String headers) {
        String body = "{\"dialect\": \"duckdb\", \"sql\": \"" + sql + "\"}";
        return "POST " + PATH + " " + version + "\r\nAuthorization: " + Http.basic("ops", "p:é") + "\r\n" + headers
                + "Content-Length: " + body.length() + "\r\n\r\n" + body;
    }

    private static String readAll(Socket socket) throws IOException {
        try (socket) {
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    @Test
    void aCachedAnswerComesInTheFormatAskedFor() {
        Map<String, String> query = Map.of("sql", "SELECT id, price FROM kinds WHERE id = 1");
        for (int round = 0; round < 2; round++) {
            for (int again = 0; again < 2; again++) {
                assertThat(http.post(PATH, query).body())
                        .matches(
                                "\\{\"columns\":.*,\"rows\":\\[\\[1,1.10]],\"lag_seconds\":[0-9.]+,\"position\":\".+\"}\n");
            }
            for (int again = 0; again < 2; again++) {
                HttpResponse<String> csv = http.post(PATH, query, "Accept", "text/csv");
                assertThat(csv.body()).isEqualTo("id,price\r\n1,1.10\r\n");
                assertThat(csv.headers().firstValue("sideduck-cache")).contains("hit");
            }
        }
    }

    @Test
    void answersInMySqlsDialectWithEveryDigit() {
        JsonNode answer =
                Http.okJson(http.post(PATH, Map.of("sql", "SELECT * FROM kinds WHERE id = ?", "params", List.of(1))));

        assertThat(answer.path("rows").toString())
                .isEqualTo("[[1,\"18446744073709551615\",1.10,\"" + WIDE + "\",1E+300,2049,\"é\\\"😀,\\n\",\"AP8=\","
                        + "\"0000-00-00\",\"2024-02-29 12:00:00.500\",\"-838:59:59\",null]]");
        assertThat(answer.path("columns").findValuesAsText("type"))
                .startsWith("INT UNSIGNED", "BIGINT UNSIGNED", "DECIMAL(10,2)");
        assertThat(answer.path("lag_seconds").isNumber()).isTrue();
        assertThat(answer.path("position").asText()).isNotEmpty();
    }

    @Test
    void answersInDuckDbsDialect() {
        assertThat(rows(duckDb("SELECT big, day, raw, span, id = 1, name FROM kinds ORDER BY id DESC")))
                .isEqualTo("[[null,null,null,null,false,\"\"],"
                        + "[\"18446744073709551615\",\"-infinity\",\"AP8=\",\"-838:59:59\",true,\"é\\\"😀,\\n\"]]");
        assertThat(rows(duckDb(
                        "SELECT 'nan'::DOUBLE, 1.2345678::FLOAT, ['inf'::DOUBLE], {'a': [1]}, NULL, 2::HUGEINT")))
                .isEqualTo("[[\"NaN\",1.2345678,[\"Infinity\"],{\"a\":[1]},null,2]]");
        assertThat(rows(duckDb("SELECT wide, place FROM kinds ORDER BY id")))
                .contains(WIDE.replace(".", ""), "POINT (1 2)");
    }

    @ParameterizedTest
    @ValueSource(strings = {"mysql", "duckdb"})
    void bindsEveryKindOfParameter(String dialect) {
        String request = """
                {"sql": "SELECT ?, ?, ?, ?, ?, ?", "dialect": "%s",
                 "params": [null, 18446744073709551615, 0.10, 1e2, "'; --\\\\", {"base64": "AP8="}]}""";

        assertThat(rows(request.replace("%s", dialect)))
                .isEqualTo("[[null,\"18446744073709551615\",0.10,100,\"'; --\\\\\",\"AP8=\"]]");
    }

    @Test
    void listsAndExplains() {
        assertThat(rows(Map.of("sql", "show tables", "fresh", true))).isEqualTo("[[\"hidden\"],[\"kinds\"]]");
        assertThat(rows(Map.of("sql", "SHOW TABLES LIKE 'none'"))).isEqualTo("[]");
        assertThat(rows(Map.of("sql", "DESCRIBE hidden")))
                .startsWith("[[\"id\",\"int")
                .endsWith("\"NO\",\"PRI\",null,\"\"]]");
        assertThat(rows(Map.of("sql", "SHOW INDEX FROM hidden"))).startsWith("[[\"hidden\",0,\"PRIMARY\",1,");
        assertThat(rows(duckDb("EXPLAIN FROM kinds"))).contains("Route: duckdb");
        assertThat(http.as("clerk", "c")
                        .post(PATH, Map.of("sql", "SHOW TABLES"))
                        .body())
                .contains("kinds")
                .doesNotContain("hidden");
    }

    @Test
    void writesLinesAndCsv() {
        Map<String, Object> request = duckDb("SELECT 1 a, NULL a, '' \"b,\", '=1+2' c, '+1 555' d, -1 e, 'x\"' f");

        assertThat(http.post(PATH, request, "Accept", "application/x-ndjson").body())
                .isEqualTo(
                        "{\"a\":1,\"a_2\":null,\"b,\":\"\",\"c\":\"=1+2\",\"d\":\"+1 555\",\"e\":-1,\"f\":\"x\\\"\"}\n");
        HttpResponse<String> csv = http.post(PATH, request, "Accept", "*/*, text/csv");
        assertThat(csv.body()).isEqualTo("a,a,\"b,\",c,d,e,f\r\n1,,\"\",\"'=1+2\",+1 555,-1,\"x\"\"\"\r\n");
        assertThat(csv.headers().map()).containsKeys("sideduck-lag-seconds", "sideduck-position");
        assertThat(http.post(PATH, request, "Accept", "text/csv; raw=true").body())
                .contains(",=1+2,");
    }

    @Test
    void writesArrow() throws IOException {
        for (int cached = 0; cached < 2; cached++) {
            Map<String, String> request = Map.of("sql", "SELECT big, wide AS w FROM kinds ORDER BY id");
            HttpResponse<InputStream> response =
                    Http.send(http.postRequest(PATH, request, "Accept", ARROW), BodyHandlers.ofInputStream());
            assertThat(response.statusCode()).isEqualTo(200);
            try (RootAllocator allocator = new RootAllocator();
                    ArrowStreamReader reader = new ArrowStreamReader(response.body(), allocator)) {
                VectorSchemaRoot rows = reader.getVectorSchemaRoot();
                assertThat(reader.loadNextBatch()).isTrue();
                assertThat(rows.getSchema().getFields())
                        .extracting(Field::getName)
                        .containsExactly("big", "w");
                assertThat(rows.contentToTSVString()).isEqualTo("big\tw\n-1\t" + WIDE + "\nnull\tnull\n");
                assertThat(reader.loadNextBatch()).isFalse();
            }
        }
    }

    @Test
    void streamsALongResultWhole() {
        String body = http.post(PATH, duckDb("FROM range(400000)"), "Accept", "text/csv")
                .body();

        assertThat(body.lines().skip(1).mapToLong(Long::parseLong).sum()).isEqualTo(399_999L * 200_000);
    }

    @ParameterizedTest
    @ValueSource(strings = {"application/json", "application/x-ndjson", "text/csv", ARROW})
    void aFailureInMidStreamBreaksTheResponse(String format) {
        String sql = "SELECT if(range < 60000, repeat('x', 400) || range, error('late')) FROM range(70000)";

        assertThatThrownBy(() -> http.post(PATH, duckDb(sql), "Accept", format))
                .isInstanceOf(UncheckedIOException.class);
    }

    @Test
    void aClientThatLeavesCancelsItsQuery() throws IOException {
        String cancelled = "sideduck_queries_total{dialect=\"duckdb\",outcome=\"cancelled\"";
        double before = sidecar.metric(cancelled);

        sendRaw(rawQuery("HTTP/1.1", "SELECT max(hash(range)) FROM range(1000000000000)", ""))
                .close();

        Await.until("the query to end", () -> sidecar.metric(cancelled) > before);
    }

    @Test
    void aClientThatStopsReadingIsDropped() throws IOException {
        String ended = "sideduck_query_duration_seconds_count{dialect=\"duckdb\"";
        double before = sidecar.metric(ended);
        Socket stalled = sendRaw(rawQuery("HTTP/1.1", "FROM range(1000000000000)", ""));

        Await.until("the query to end", () -> sidecar.metric(ended) > before);

        assertThat(readAll(stalled)).startsWith("HTTP/1.1 200").doesNotEndWith("0\r\n\r\n");
    }

    @Test
    void answersPipelinedAndOldRequestsInOrder() throws IOException {
        String answers = readAll(sendRaw(rawQuery("HTTP/1.1", "SELECT count(*) FROM range(5000000)", "")
                + rawQuery("HTTP/1.0", "FROM range(30000)", "")));

        assertThat(answers).containsSubsequence("[[5000000]]", "[29999]]").doesNotContain("chunked");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            400 | must be JSON                | SELECT 1
            400 | "sql" is required           | {}
            400 | Unknown field "maxlag"      | {"sql": "SELECT 1", "maxlag": 1}
            400 | "fresh" must be true        | {"sql": "SELECT 1", "fresh": "yes"}
            400 | "timeout" must be a number  | {"sql": "SELECT 1", "timeout": -1}
            400 | "dialect" must be           | {"sql": "SELECT 1", "dialect": "oracle"}
            400 | A parameter must be         | {"sql": "SELECT ?", "params": [[1]]}
            400 | has 1 parameters            | {"sql": "SELECT ?", "dialect": "duckdb"}
            400 | doesn't exist               | {"sql": "SELECT * FROM nothing"}
            403 | read-only                   | {"sql": "DROP TABLE kinds", "dialect": "duckdb"}
            503 | over max_lag                | {"sql": "SELECT id FROM kinds", "max_lag": 0}
            504 | time exceeded               | {"sql": "SELECT max(hash(range)) FROM range(1000000000000)", "dialect": "duckdb", "timeout": "50ms"}
            """)
    void aBadRequestGetsAProblem(int status, String detail, String body) {
        assertProblem(http.post(PATH, body), status, detail);
    }

    @Test
    void refusesWhatItCannotServe() throws IOException {
        char[] padding = new char[9 << 20];
        Arrays.fill(padding, ' ');

        assertProblem(http.post(PATH, new String(padding)), 413, "at most 8 MiB");
        assertProblem(http.post(PATH, duckDb("SELECT 1"), "Accept", "image/png"), 406, "text/csv");
        assertProblem(http.get(PATH), 405, "takes POST");
        assertProblem(http.get("/v2"), 404, PATH);
        assertThat(readAll(sendRaw("not http\r\n\r\n"))).startsWith("HTTP/1.1 400");
    }

    @Test
    void eachUserLogsInAndSeesOnlyItsTables() {
        Http clerk = http.as("clerk", "c");

        assertProblem(new Http(sidecar.port(Key.HTTP_PORT)).get("/v1/status"), 401, "HTTP Basic");
        assertProblem(http.as("ops", "c").get("/"), 401, "HTTP Basic");
        assertProblem(sidecar.http().get("/v1/status"), 401, "HTTP Basic");
        assertThat(rows(Map.of("sql", "SELECT * FROM hidden"))).isEqualTo("[]");
        assertProblem(clerk.post(PATH, Map.of("sql", "SELECT * FROM hidden")), 403, "denied");
        assertProblem(clerk.post(PATH, duckDb("SELECT * FROM hidden")), 403, "denied");
        assertThat(clerk.get("/v1/status").body()).contains(".kinds").doesNotContain("hidden");
    }

    @Test
    void aPageOfAnotherOriginCannotQuery() throws IOException {
        String own = "http://127.0.0.1:" + sidecar.port(Key.HTTP_PORT);

        assertThat(http.post(PATH, duckDb("SELECT 1"), "Origin", own).statusCode())
                .isEqualTo(200);
        assertProblem(http.post(PATH, duckDb("SELECT 1"), "Origin", "http://127.0.0.1:1"), 403, "another origin");
        assertProblem(http.get("/v1/status", "Sec-Fetch-Site", "cross-site"), 403, "another origin");
        assertThat(readAll(sendRaw(rawQuery("HTTP/1.0", "SELECT 1", "Host: rebound.example\r\n"))))
                .startsWith("HTTP/1.1 403");
    }

    @Test
    void openApiDescribesTheRoutesAndTheirFields() {
        OpenApi api = new OpenApi(http.get("/v1/openapi.yaml").body());
        JsonNode status = Http.okJson(http.get("/v1/status"));

        assertThat(api.operations())
                .containsExactlyInAnyOrderElementsOf(sidecar.sidecar().ports().api().routes().stream()
                        .filter(route -> route.contains(" /v1/"))
                        .toList());
        api.assertDescribes("Status", status);
        api.assertDescribes("Table", status.path("tables").get(0));
        api.assertDescribes("Answer", Http.okJson(http.post(PATH, duckDb("SELECT 1"))));
        api.assertDescribes(
                "Problem", Http.json(http.post(PATH, duckDb("SELEC")).body()));
    }
}
