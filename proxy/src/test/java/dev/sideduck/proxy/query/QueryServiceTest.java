package dev.sideduck.proxy.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.TablePattern;
import dev.sideduck.proxy.TestSidecar;
import dev.sideduck.proxy.auth.User;
import dev.sideduck.proxy.config.Key;
import dev.sideduck.proxy.query.execution.Cancellation;
import dev.sideduck.proxy.query.execution.ClientTransaction;
import dev.sideduck.proxy.query.request.Description;
import dev.sideduck.proxy.query.request.Dialect;
import dev.sideduck.proxy.query.request.QueryLimits;
import dev.sideduck.proxy.query.request.QueryOptions;
import dev.sideduck.proxy.query.request.QueryRequest;
import dev.sideduck.proxy.session.Globals;
import dev.sideduck.proxy.session.SessionState;
import dev.sideduck.proxy.sql.OutputColumn;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.parse.Statement;
import dev.sideduck.replicator.WriterPriority;
import dev.sideduck.replicator.service.Replica;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.MySqlServer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class QueryServiceTest {
    private static final String ENDLESS = "SELECT max(hash(range)) FROM range(1000000000000)";
    private static final String LONG_RESULT = "SELECT range FROM range(500000), counter";
    private static final User ADMIN = User.unrestricted("admin", () -> "");
    private static final QueryOptions PLAIN = new QueryOptions(Dialect.DUCKDB, false, null, null);
    private static final QueryOptions FRESH = new QueryOptions(Dialect.DUCKDB, true, null, null);
    private static String database;
    private static User clerk;
    private static TestSidecar sidecar;

    private final List<Boolean> cacheUse = new CopyOnWriteArrayList<>();
    private QueryService queries = service(2, 4, Duration.ofMinutes(1), 8 << 20);

    @BeforeAll
    static void start() {
        database = MySqlServer.shared().createDatabase("queries");
        MySqlServer.shared()
                .executeIn(
                        database,
                        "CREATE TABLE counter (id INT PRIMARY KEY, n INT)",
                        "INSERT INTO counter VALUES (1, 0)",
                        "CREATE TABLE salaries (id INT PRIMARY KEY, amount INT)",
                        "INSERT INTO salaries VALUES (1, 7)");
        clerk = new User("clerk", () -> "", List.of(TablePattern.parse(database + ".counter")), false, false);
        sidecar = new TestSidecar(MySqlServer.shared().sourceUrl(database), Map.of(Key.CACHE, "off"));
    }

    @AfterAll
    static void stop() {
        sidecar.close();
    }

    @AfterEach
    void closeService() {
        queries.close();
    }

    private QueryService service(int concurrency, int queue, Duration idleTimeout, long cacheBytes) {
        if (queries != null) {
            queries.close();
        }
        QueryLimits limits =
                new QueryLimits(concurrency, queue, Duration.ofHours(1), idleTimeout, null, 8 << 20, cacheBytes);
        return new QueryService(
                sidecar.sidecar().replica(),
                limits,
                (name, catalog, user) -> Optional.empty(),
                (dialect, failure, cached, nanos) -> cacheUse.add(cached));
    }

    private static QueryRequest request(String sql, User user, QueryOptions options, Value... parameters) {
        Replica replica = sidecar.sidecar().replica();
        SessionState session =
                new SessionState(replica, new SessionState.Client(1, user, "test"), new Globals(replica, Map.of()));
        session.database(database);
        return new QueryRequest(
                options.dialect() == Dialect.MYSQL ? Statement.of(sql, session.settings()) : Statement.opaque(sql),
                List.of(parameters),
                user,
                session.settings(),
                session,
                options,
                false,
                Map.of());
    }

    private static List<String> drain(QueryResult result) {
        try (result) {
            List<String> values = new ArrayList<>();
            while (result.next()) {
                for (int row = 0; row < result.batch().getRowCount(); row++) {
                    values.add(String.valueOf(result.batch().getVector(0).getObject(row)));
                }
            }
            return values;
        }
    }

    private QueryResult open(String sql, QueryOptions options, ClientTransaction transaction) {
        return queries.open(request(sql, ADMIN, options), transaction, new Cancellation());
    }

    private List<String> run(String sql, User user, Value... parameters) {
        return drain(queries.open(request(sql, user, PLAIN, parameters), null, new Cancellation()));
    }

    private String counter(QueryOptions options, ClientTransaction transaction) {
        return drain(open("SELECT n FROM counter", options, transaction)).get(0);
    }

    private String increment() {
        MySqlServer.shared().executeIn(database, "UPDATE counter SET n = n + 1");
        return counter(FRESH, null);
    }

    private static QueryException failure(Runnable query) {
        QueryException failure = catchThrowableOfType(QueryException.class, query::run);
        assertThat(failure).isNotNull();
        return failure;
    }

    private CompletableFuture<QueryException> failing(String sql, Cancellation cancellation) {
        return CompletableFuture.supplyAsync(
                () -> failure(() -> drain(queries.open(request(sql, ADMIN, PLAIN), null, cancellation))),
                queries.workers());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            READ_ONLY     | DELETE FROM counter
            READ_ONLY     | COMMIT; INSERT INTO counter VALUES (2, 2); SELECT 1
            READ_ONLY     | WITH x AS (COPY counter TO 'out.csv') SELECT 1
            READ_ONLY     | WITH x AS (DELETE FROM counter RETURNING *) FROM x
            READ_ONLY     | SET TimeZone = 'Asia/Tokyo'
            READ_ONLY     | ATTACH ':memory:' AS other
            READ_ONLY     | CHECKPOINT
            READ_ONLY     | EXPLAIN ANALYZE DELETE FROM counter
            SYNTAX        | SELECT 1; SELECT 2
            SYNTAX        | SELEC 1
            NOT_SUPPORTED | FROM read_text('notes.txt')
            NOT_SUPPORTED | FROM query('FROM salaries')
            NOT_SUPPORTED | FROM range((SELECT count(*) FROM duckdb_tables()))
            NOT_SUPPORTED | SELECT current_setting('temp_directory')
            NOT_SUPPORTED | SELECT json_serialize_plan('FROM salaries')
            NOT_SUPPORTED | SELECT pg_get_viewdef(1)
            NOT_SUPPORTED | FROM (DESCRIBE salaries)
            NOT_SUPPORTED | WITH salaries AS (SELECT 1) FROM salaries
            NOT_SUPPORTED | WITH duckdb_tables AS (SELECT 1) FROM duckdb_tables
            TABLE_DENIED  | FROM salaries
            TABLE_DENIED  | FROM SALARIES
            TABLE_DENIED  | FROM counter ORDER BY (SELECT amount FROM salaries)
            TABLE_DENIED  | FROM counter LIMIT (SELECT amount FROM salaries)
            TABLE_DENIED  | FROM (WITH x AS (SELECT 1) FROM x), x
            TABLE_DENIED  | WITH x AS (FROM x) FROM x
            TABLE_DENIED  | FROM 'notes.csv'
            """)
    void theGateRefuses(ErrorCode code, String sql) {
        assertThat(failure(() -> run(sql, clerk)).code()).isEqualTo(code);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"_sideduck.state", "duckdb_tables", "information_schema.tables", "system.main.duckdb_views"})
    void notEvenAnAdministratorReadsInternalTables(String table) {
        assertThat(failure(() -> run("FROM " + table, ADMIN)).code()).isEqualTo(ErrorCode.UNKNOWN_TABLE);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1      | SELECT id FROM Counter;
            3      | WITH RECURSIVE r AS (SELECT 1 i UNION ALL SELECT i + 1 FROM r WHERE i < 3) SELECT max(i) FROM r
            1      | WITH a AS (FROM counter), b AS (FROM a) SELECT DISTINCT count(*) OVER () FROM b ORDER BY 1 DESC NULLS LAST LIMIT 1
            [2,3]  | SELECT [x + 1 FOR x IN [1, 2]] AS l; -- a comment; with a semicolon
            a;     | SELECT 'a;'::ENUM('a;')
            1      | SELECT a FROM (VALUES ('a', 1)) v(k, n) PIVOT (min(n) FOR k IN ('a'))
            2024   | SELECT extract(year FROM DATE '2024-01-31' + INTERVAL 1 DAY) WHERE 'ab' LIKE 'a%' AND 1 IN (1) AND coalesce(NULL, 2) BETWEEN 1 AND 3
            2      | SELECT unnest([2]) QUALIFY row_number() OVER () = 1
            1      | SELECT {'a': 1}.a FROM counter GROUP BY ROLLUP (id) LIMIT 1
            """)
    void theGatePasses(String answer, String sql) {
        assertThat(run(sql, clerk)).containsExactly(answer);
    }

    @Test
    void aLimitAndAnExistsHoldAboveAJoinWithAnEmptySide() {
        String join = "SELECT i FROM range(10) r(i) LEFT JOIN (FROM salaries WHERE id > 100) s ON s.id = i";
        assertThat(run(join + " LIMIT 3", ADMIN)).hasSize(3);
        assertThat(run("SELECT EXISTS(" + join + " LIMIT 5)::INT", ADMIN)).containsExactly("1");
        assertThat(run("WITH j AS (" + join + ") SELECT EXISTS(FROM j)::INT", ADMIN))
                .containsExactly("1");
        assertThat(run("SELECT ?::INT + EXISTS(" + join + ")::INT;", ADMIN, new Value.Text("1")))
                .containsExactly("2");
    }

    @Test
    void aFailureBeforeTheFirstRowKeepsItsMessage() {
        assertThat(failure(() -> run("SELECT sum(('x' || n)::INT) FROM counter WHERE id = ?", ADMIN, Value.of(1))))
                .hasMessageContaining("Could not convert string 'x");
    }

    @Test
    void aFailureInMidStreamIsThrownWithItsMessage() {
        QueryResult result = open("SELECT if(range < 9000000, range, error('late')) FROM range(10000000)", PLAIN, null);

        assertThat(failure(() -> {
                    try (result) {
                        while (result.next()) {
                            result.keepAlive();
                        }
                    }
                }))
                .hasMessage("Invalid Input Error: late");
    }

    @Test
    void aQueryWithLargeRowsFailsAloneWhenOthersHoldTheMemory() {
        String large = "SELECT repeat('x', 6000) || range FROM range(5000)";
        assertThat(run(large, ADMIN)).hasSize(5000);

        try (QueryResult first = open(large, PLAIN, null);
                QueryResult second = open(large, PLAIN, null)) {
            assertThat(failure(() -> run(large, ADMIN)).code()).isEqualTo(ErrorCode.OUT_OF_MEMORY);
            assertThat(run("SELECT 1", ADMIN)).containsExactly("1");
            assertThat(first.next() && second.next()).isTrue();
        }
    }

    @Test
    void whileReplicationClaimsTheMemoryRunningQueriesStopAndNewOnesWait() {
        WriterPriority way = sidecar.sidecar().replica().writerPriority();
        CompletableFuture<QueryException> running =
                CompletableFuture.supplyAsync(() -> failure(() -> run(ENDLESS, ADMIN)));
        // The idle writer gives up any claim each second.
        Await.until("the query to stop", () -> {
            way.claim();
            return running.isDone();
        });
        assertThat(running.join()).hasMessageContaining("replication needed the memory");
        CompletableFuture<List<String>> waiting = CompletableFuture.supplyAsync(() -> run("SELECT 1", ADMIN));

        way.release();

        assertThat(waiting.join()).containsExactly("1");
    }

    @Test
    void describesWithoutRunning() {
        Description description =
                queries.describe(request(ENDLESS + " WHERE range > ?", ADMIN, PLAIN), new Cancellation());

        assertThat(description.parameterCount()).isEqualTo(1);
        assertThat(description.columns())
                .extracting(OutputColumn::label)
                .singleElement()
                .asString()
                .contains("max(");
        assertThat(queries.explain(request("FROM counter", ADMIN, PLAIN), false, new Cancellation())
                        .physicalPlan())
                .containsIgnoringCase("scan");
    }

    @ParameterizedTest
    @ValueSource(strings = {ENDLESS, "SELECT range FROM range(1000000000000) WHERE range < 3000000 OR hash(range) = 1"})
    void aTimeoutStopsAQueryThatRunsOrStreams(String sql) {
        QueryOptions brief = new QueryOptions(Dialect.DUCKDB, false, null, Duration.ofMillis(700));

        assertThat(failure(() -> drain(open(sql, brief, null))).code()).isEqualTo(ErrorCode.TIMED_OUT);
        assertThat(run("SELECT 1", ADMIN)).containsExactly("1");
    }

    @Test
    void aFullQueueRefusesAndCancellingFreesIt() {
        queries = service(1, 1, Duration.ofMinutes(1), 1 << 20);
        Cancellation first = new Cancellation();
        Cancellation second = new Cancellation();
        // Planned beforehand, so that it never lets go of the one turn.
        failure(() -> open(ENDLESS, new QueryOptions(Dialect.DUCKDB, false, null, Duration.ofMillis(300)), null));
        CompletableFuture<QueryException> endless = failing(ENDLESS, first);
        Await.untilPasses(() -> {
            QueryOptions brief = new QueryOptions(Dialect.DUCKDB, false, null, Duration.ofMillis(300));
            assertThat(failure(() -> drain(open("SELECT random()", brief, null)))
                            .code())
                    .isEqualTo(ErrorCode.TIMED_OUT);
        });
        CompletableFuture<QueryException> queued = failing("SELECT random()", second);
        Await.until("a queued query", () -> queries.queued() == 1);

        assertThat(failure(() -> run("SELECT 2", ADMIN)).code()).isEqualTo(ErrorCode.BUSY);

        second.cancel();
        assertThat(queued.join().code()).isEqualTo(ErrorCode.INTERRUPTED);
        first.cancel();
        assertThat(endless.join().code()).isEqualTo(ErrorCode.INTERRUPTED);
        assertThat(run("SELECT 2", ADMIN)).containsExactly("2");
    }

    @Test
    void anUnreadResultHoldsNoTurnAndIsDropped() {
        queries = service(1, 0, Duration.ofMillis(100), 0);
        QueryResult unread = open(LONG_RESULT, PLAIN, null);

        assertThat(run("SELECT 1", ADMIN)).containsExactly("1");

        try (unread) {
            Await.untilPasses(() -> {
                Thread.sleep(300);
                assertThat(failure(unread::next)).hasMessageContaining("the client read none of it");
            });
        }
    }

    @Test
    void aResultIsCachedUntilATableThatItReadChanges() {
        String before = counter(FRESH, null);
        run("FROM salaries", ADMIN);
        assertThat(drain(queries.cached(request("SELECT n FROM counter", ADMIN, PLAIN))))
                .containsExactly(before);

        String after = increment();

        assertThat(after).isNotEqualTo(before);
        assertThat(drain(queries.cached(request("SELECT n FROM counter", ADMIN, PLAIN))))
                .containsExactly(after);
        assertThat(drain(queries.cached(request("FROM salaries", ADMIN, PLAIN))))
                .containsExactly("1");
        assertThat(queries.cached(request("FROM salaries", clerk, PLAIN))).isNull();
        assertThat(queries.cached(request("FROM salaries", ADMIN, FRESH))).isNull();
    }

    @Test
    void maxLagLetsACachedResultOutliveAChange() {
        QueryOptions patient = new QueryOptions(PLAIN.dialect(), false, Duration.ofHours(1), null);
        String before = increment();
        MySqlServer.shared().executeIn(database, "UPDATE counter SET n = n + 1");
        long committed = System.nanoTime();
        drain(open("SELECT n + 0 FROM counter", FRESH, null));

        double least = (System.nanoTime() - committed) / 1e9;
        QueryResult older = open("SELECT n FROM counter", patient, null);
        assertThat(older.lagSeconds()).isGreaterThan(least);
        assertThat(drain(older)).containsExactly(before);
        assertThat(counter(PLAIN, null)).isNotEqualTo(before);
    }

    @Test
    void parametersAreInTheCacheKey() {
        assertThat(run("SELECT ?", ADMIN, Value.of(1))).containsExactly("1");
        assertThat(run("SELECT ?", ADMIN, Value.of(2))).containsExactly("2");
        assertThat(run("SELECT ?", ADMIN, Value.of(1))).containsExactly("1");
        assertThat(cacheUse).containsExactly(false, false, true);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT random()",
                "SELECT now()",
                "SELECT current_date",
                "FROM counter USING SAMPLE 50%",
                LONG_RESULT
            })
    void aVaryingOrLargeResultIsNotCached(String sql) {
        run(sql, ADMIN);

        assertThat(queries.cached(request(sql, ADMIN, PLAIN))).isNull();
    }

    @Test
    void identicalQueriesRunOnce() {
        queries = service(4, 16, Duration.ofMinutes(1), 1 << 20);
        List<CompletableFuture<List<String>>> answers = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            answers.add(CompletableFuture.supplyAsync(
                    () -> run("SELECT count(*) FROM range(20000000) WHERE range % 2 = 0", ADMIN), queries.workers()));
        }

        assertThat(answers).allSatisfy(answer -> assertThat(answer.join()).containsExactly("10000000"));
        assertThat(cacheUse).hasSize(8).containsOnlyOnce(false);
    }

    @Test
    void aTransactionKeepsItsSnapshotAcrossCursors() {
        try (ClientTransaction transaction = queries.begin()) {
            String before = counter(FRESH, transaction);
            QueryResult cursor = open(LONG_RESULT, PLAIN, transaction);

            assertThat(increment()).isNotEqualTo(before);

            assertThat(counter(PLAIN, transaction)).isEqualTo(before);
            assertThat(drain(cursor)).hasSize(500_000);
        }
    }

    @Test
    void aTransactionThatLostItsSnapshotGoesOnOnlyWithUnchangedTables() {
        try (ClientTransaction transaction = queries.begin()) {
            counter(PLAIN, transaction);
            increment();
            failure(() -> open("SELECT error('x' || n) FROM counter", PLAIN, transaction));

            assertThat(drain(open("FROM salaries", PLAIN, transaction))).containsExactly("1");
            assertThat(failure(() -> counter(PLAIN, transaction)).code()).isEqualTo(ErrorCode.SNAPSHOT_LOST);
            assertThat(failure(() -> counter(FRESH, transaction)).code()).isEqualTo(ErrorCode.TOO_STALE);
        }
    }

    @Test
    void aFreshQuerySeesATableThatWasJustCreated() {
        MySqlServer.shared()
                .executeIn(database, "CREATE TABLE later (id INT PRIMARY KEY)", "INSERT INTO later VALUES (5)");

        assertThat(drain(open("SELECT /*+ FRESH */ id FROM later", PLAIN, null)))
                .containsExactly("5");
    }
}
