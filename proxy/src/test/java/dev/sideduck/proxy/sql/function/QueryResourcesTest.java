package dev.sideduck.proxy.sql.function;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sideduck.proxy.sql.RuntimeErrors;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Literals;
import dev.sideduck.proxy.sql.expr.QueryResources;
import dev.sideduck.proxy.sql.expr.Term;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.proxy.sql.function.table.FunctionTable;
import dev.sideduck.proxy.sql.query.Translator;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Expressions stay within their memory, and stop when their query is cancelled. */
class QueryResourcesTest {
    private static final Settings SETTINGS =
            Settings.of(false, 80400, null, ZoneOffset.UTC, (name, fallback) -> fallback);
    private static final Expr BODY = column("body", 1 << 24);
    private static final Expr NAME = column("name", 20);

    private static Connection duckDb;
    private QueryResources resources;

    @BeforeAll
    static void open() throws SQLException {
        duckDb = DriverManager.getConnection("jdbc:duckdb:");
        Translator.install(duckDb);
        try (Statement statement = duckDb.createStatement()) {
            statement.execute("CREATE TABLE letters AS SELECT 1 AS id, repeat('Hello {näme} ', 80000) AS body");
            statement.execute(
                    "CREATE TABLE people AS SELECT range AS n, 1 AS id, 'n' || range AS name FROM range(3000)");
        }
    }

    @BeforeEach
    void attach() throws SQLException {
        resources = QueryResources.attach(duckDb);
    }

    @AfterEach
    void detach() {
        resources.close();
    }

    @AfterAll
    static void close() throws SQLException {
        duckDb.close();
    }

    static Stream<Expr> copies() {
        return Stream.of(
                call("CONCAT", NAME, BODY),
                call("REPLACE", BODY, text("{näme}"), NAME),
                call("REPEAT", NAME, Literals.integer(200_000)),
                call("LPAD", NAME, Literals.integer(300_000), NAME),
                call("CONCAT", NAME, text("x".repeat(1 << 20))),
                call("SUBSTRING", BODY, call("LENGTH", NAME)),
                call("REVERSE", BODY),
                call("HEX", BODY));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("copies")
    void aLongValueIsRefusedInManyRowsAndAnsweredInFew(Expr copy) throws SQLException {
        assertThatThrownBy(() -> longest(copy, 3000))
                .isInstanceOfSatisfying(
                        SQLException.class,
                        e -> assertThat(RuntimeErrors.explain(e).orElseThrow())
                                .hasMessageContaining("raise the setting memory"));
        resources.reset();
        assertThat(longest(copy, 5)).isGreaterThan(200_000);
    }

    @Test
    void aShortPartOfALongValueIsAnswered() throws SQLException {
        assertThat(longest(call("CONCAT", NAME, call("LEFT", BODY, Literals.integer(5))), 3000))
                .isEqualTo(10);
    }

    @Test
    void anInterruptEndsARegularExpression() throws Exception {
        Expr slow = call("REGEXP_SUBSTR", BODY, text("(?:H.{1,20}){2}\\d"));
        long start = System.nanoTime();
        CompletableFuture<?> interrupt = CompletableFuture.runAsync(
                resources::interrupt, CompletableFuture.delayedExecutor(200, TimeUnit.MILLISECONDS));
        assertThatThrownBy(() -> longest(slow, 3000)).hasMessageContaining("INTERRUPTED");
        interrupt.get();
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isLessThan(Duration.ofSeconds(10));
    }

    private static long longest(Expr text, int rows) throws SQLException {
        String from = "(SELECT * FROM people JOIN letters USING (id) WHERE n < " + rows + ") AS t";
        try (Statement statement = duckDb.createStatement();
                ResultSet row = statement.executeQuery("SELECT max(strlen(" + text.sql() + ")) FROM " + from)) {
            row.next();
            return row.getLong(1);
        }
    }

    private static Expr column(String name, int length) {
        return Expr.of("", Types.string(length, SETTINGS.collation()), false)
                .carriedBy(new Term.ColumnRef("t", name, true));
    }

    private static Expr text(String value) {
        return Literals.text(value, SETTINGS.collation());
    }

    private static Expr call(String name, Expr... arguments) {
        return FunctionTable.apply(name, List.of(arguments), List.of(), SETTINGS, new Volatiles(null));
    }
}
