package dev.sideduck.proxy.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.proxy.sql.parse.Statement;
import dev.sideduck.proxy.sql.parse.Statement.Kind;
import dev.sideduck.proxy.sql.query.Translator;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What can be checked without a server: kinds of statement, parameters, limits and hostile text. */
class TranslatorTest implements SessionValues {
    private static final Settings SETTINGS =
            Settings.of(false, 80033, "shop", ZoneOffset.UTC, (name, fallback) -> fallback);

    private final Translator translator = new Translator(SETTINGS, this, name -> {
        throw new QueryException(ErrorCode.UNKNOWN_TABLE, name.toString());
    });

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '$', textBlock = """
            /* x */ (SELECT 'FOR UPDATE', `into`, t.update FROM t) | READ
            WITH a AS (SELECT 1) SELECT INSERT('a', 1, 1, 'b')     | READ
            SELECT 1 FROM t FOR SHARE NOWAIT                       | LOCKING_READ
            SELECT 1 FROM t /*!50000 LOCK IN SHARE MODE */         | LOCKING_READ
            SELECT 1 INTO OUTFILE 'x'                              | WRITE
            WITH a AS (SELECT 1) DELETE FROM t                     | WRITE
            /*!insert*/ INTO t VALUES (1)                          | WRITE
            SHOW CREATE TABLE t                                    | OTHER
            """)
    void tellsReadsFromWrites(String sql, Kind kind) {
        assertThat(Statement.of(sql, SETTINGS).kind()).isEqualTo(kind);
    }

    @Test
    void findsHintsAndTablesBeforeParsing() {
        Statement statement =
                Statement.of("SELECT /*+ fresh BKA(no_hint) */ '/*+ NO */', ? FROM a JOIN other.`b c`", SETTINGS);
        assertThat(statement.hints()).containsExactlyInAnyOrder("FRESH", "BKA");
        assertThat(statement.parameterCount()).isEqualTo(1);
        assertThat(statement.possibleTables(SETTINGS))
                .contains(new TableName("shop", "a"), new TableName("other", "b c"));
    }

    @Test
    void readsTheHintsThatChangeAnswers() {
        Statement statement = Statement.of(
                        "EXPLAIN SELECT /*+ FRESH SET_VAR(a = 1K) set_var(B='x)') SET_VAR(c=1) MAX_EXECUTION_TIME(50) odd SET_VAR(d=1) */"
                                + " (SELECT /*+ SET_VAR(c = on) */ 1) /*+ SET_VAR(e=1) */",
                        SETTINGS)
                .from(1);
        assertThat(statement.variableHints()).isEqualTo(Map.of("a", "1024", "b", "x)", "c", "on"));
        assertThat(statement.maxExecutionTime()).hasValue(50);
        assertThat(statement.kind()).isEqualTo(Kind.READ);
    }

    @Test
    void countsFoundRowsAndNamesTheVariablesOfInto() throws SQLException {
        Statement statement =
                Statement.of("SELECT SQL_CALC_FOUND_ROWS 1 a, 2 a UNION SELECT 3, 4 LIMIT ? INTO @A, @b", SETTINGS);
        assertThat(statement.calculatesFoundRows()).isTrue();
        assertThat(statement.into()).containsExactly("a", "b");
        assertThat(run(translator.translate(statement.counting(), List.of(Value.of(1)))))
                .containsExactly("2");
        assertThat(run(translate("SELECT 5 INTO @a FROM DUAL"))).containsExactly("5");
    }

    @Test
    void bindsParametersByType() throws SQLException {
        Translation translation = translate(
                "SELECT ? / 3, ? = 'É', ? > '2024-01-01', ? IS NULL, ? LIMIT ?",
                new Value.Decimal(new BigDecimal("1.0")),
                Value.of("e"),
                new Value.Date("2024-02-29"),
                Value.NULL,
                new Value.Time("-100:00:00.5"),
                Value.of(1));
        assertThat(run(translation)).containsExactly("0.33333", "1", "1", "1", "-100:00:00.5");
        assertThat(translation.deterministic()).isTrue();
    }

    @Test
    void describesWithoutParameters() {
        List<OutputColumn> columns = translator.describe(Statement.of("SELECT 1.5 AS a WHERE ? > 1 LIMIT ?", SETTINGS));
        assertThat(columns)
                .containsExactly(new OutputColumn("a", new ColumnType.Decimal(2, 1, false, false), false, null));
    }

    @Test
    void doesNotReuseWhatReadsTheSession() throws SQLException {
        Translation translation = translate("SELECT @a + 1, @@GLOBAL.port");
        assertThat(run(translation)).containsExactly("42", "3306");
        assertThat(translation.reusable()).isFalse();
    }

    /** Each form uses its operand more than once in DuckDB's SQL, or would if written plainly. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "NULLIF(%s, 2)",
                "CASE %s WHEN 1 THEN 1 WHEN 2 THEN 3 END",
                "GREATEST(%s, 0)",
                "(%s * 1e0)",
                "(%s IN (1, '2', 3.5))",
                "((%s, 1) <= (1, 1))",
                "(SELECT DISTINCT %s AS x ORDER BY x)",
                "(SELECT AVG(%s) > 0)",
                "(SELECT MAX(IF(%s, 'a', 'b')) = 'A')",
                "(SELECT x FROM (SELECT IF(%s, 1, 0.5) AS x) t)"
            })
    void growsInStepWithTheQuery(String form) {
        assertThat(translate("SELECT " + nest(form, 12)).sql().length())
                .isLessThan(3 * translate("SELECT " + nest(form, 6)).sql().length());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "(%s)",
                "-%s",
                "NOT %s",
                "%s + 1",
                "%s XOR 1",
                "%s IS NULL",
                "(SELECT %s)",
                "1 BETWEEN 0 AND %s",
                "CASE WHEN 1 THEN %s END"
            })
    void refusesDeepNesting(String form) {
        String[] sides = form.split("%s", -1);
        String deep = sides[0].repeat(20_000) + "1" + sides[1].repeat(20_000);
        assertThatThrownBy(() -> translate("SELECT 1 FROM DUAL WHERE 1 GROUP BY 1 ORDER BY " + deep))
                .hasMessageContaining("nested more than");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "(%s)",
                "NULLIF(%s, 2)",
                "IF(%s, 1, 0)",
                "(SELECT %s FROM (SELECT 1) t)",
                "(SELECT x FROM (SELECT %s AS x) t)"
            })
    void answersNestingWithinTheLimit(String form) throws SQLException {
        assertThat(run(translate("SELECT " + nest(form, 40)))).containsExactly("1");
    }

    @Test
    void refusesWhatAliasesBlowUp() {
        assertThatThrownBy(() -> translate("SELECT " + nest("(SELECT %s AS x HAVING x > 0)", 40)))
                .hasMessageContaining("this large");
    }

    @Test
    void answersLongFlatQueries() throws SQLException {
        String numbers = IntStream.range(0, 20_000).mapToObj(Integer::toString).collect(Collectors.joining(","));
        assertThat(run(translate(
                        "SELECT 7 IN (" + numbers + "), 0" + " OR 1 = 2".repeat(3000) + ", 1" + " + 1".repeat(150))))
                .containsExactly("1", "0", "151");
        assertThat(run(translate("SELECT COUNT(*) FROM (SELECT 1" + " UNION ALL SELECT 2".repeat(1999) + ") t")))
                .containsExactly("2000");
    }

    @Property(tries = 200, seed = "1")
    void textStaysText(@ForAll("hostile") String text) throws SQLException {
        String literal = "'" + text.replace("\\", "\\\\").replace("'", "''") + "'";
        String name = "`x" + text.replace("`", "``").replace("\0", "") + "`";
        assertThat(run(translate(
                        "SELECT " + name + ", ? FROM (SELECT " + literal + " AS " + name + ") t", Value.of(text))))
                .containsExactly(text, text);
    }

    @Provide
    Arbitrary<String> hostile() {
        return Arbitraries.of(
                        "'", "\"", "`", "\\", "\0", ";", "--", "/*", "*/", "$$", "?", "\n", "é", ")", "‘", "\u00a0",
                        "a")
                .list()
                .ofMaxSize(8)
                .map(parts -> String.join("", parts));
    }

    @Property(tries = 3000, seed = "2")
    void failsOnlyWithErrorsForClients(@ForAll("tokens") List<String> tokens) {
        try {
            assertThat(translate("SELECT " + String.join(" ", tokens)).columns())
                    .isNotEmpty();
        } catch (QueryException e) {
            assertThat(e.code()).isNotEqualTo(ErrorCode.INTERNAL);
        }
    }

    @Provide
    Arbitrary<List<String>> tokens() {
        return Arbitraries.of(
                        ("1 1 1.5 1e400 'a' NULL 0x41 a * ( ( ) ) , + - = < IN NOT IS AS . SELECT FROM GROUP BY ORDER UNION "
                                        + "LIMIT OVER SUM( COUNT( IF( ROW( CASE WHEN THEN END INTERVAL DAY LIKE COLLATE BINARY @ @@ { } ' /* ;")
                                .split(" ", -1))
                .list()
                .ofMaxSize(7);
    }

    private static String nest(String form, int depth) {
        return depth == 0 ? "1" : form.replace("%s", nest(form, depth - 1));
    }

    private Translation translate(String sql, Value... parameters) {
        return translator.translate(Statement.of(sql, SETTINGS), List.of(parameters));
    }

    private static List<String> run(Translation translation) throws SQLException {
        return Answer.fromDuckDb(DuckDb.CONNECTION, translation, ZoneOffset.UTC)
                .rows()
                .get(0);
    }

    /** One empty database for all these tests. */
    private static final class DuckDb {
        static final Connection CONNECTION = open();

        private static Connection open() {
            try {
                Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Translator.install(connection);
                return connection;
            } catch (SQLException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    @Override
    public Optional<Value> systemVariable(String name, boolean global) {
        return name.equals("port") && global ? Optional.of(Value.of(3306)) : Optional.empty();
    }

    @Override
    public Value userVariable(String name) {
        return Value.of(41);
    }

    @Override
    public Optional<Value> function(String name) {
        return Optional.empty();
    }

    @Override
    public Instant now() {
        return Instant.EPOCH;
    }
}
