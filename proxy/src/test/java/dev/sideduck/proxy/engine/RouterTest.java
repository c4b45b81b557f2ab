package dev.sideduck.proxy.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.TablePattern;
import dev.sideduck.proxy.auth.User;
import dev.sideduck.proxy.engine.Router.Fact;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.statement.ParsedStatement;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RouterTest {
    static final Settings SETTINGS = Settings.of(false, 80400, "shop", ZoneOffset.UTC, (name, usual) -> usual);

    private static Router router(String user, String facts) {
        Set<Fact> known = Stream.of(facts.split(" ", -1))
                .filter(fact -> !fact.equals("-"))
                .map(Fact::valueOf)
                .collect(Collectors.toSet());
        TablePattern tables = user.equals("limited") ? TablePattern.parse("shop.t") : TablePattern.ALL;
        return new Router(
                new User(user, () -> "", List.of(tables), false, user.equals("reports")),
                known,
                table -> table.table().equals("partial"),
                statement -> statement.sql().contains("tmp"));
    }

    private static ParsedStatement parse(String sql) {
        return ParsedStatement.of(sql, SETTINGS, false);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            app     | -                                | SELECT a FROM t                      |
            app     | -                                | SELECT /*+ ROUTE_MYSQL */ a FROM t   | HINT
            app     | -                                | SELECT * FROM partial                | NOT_REPLICATED
            app     | -                                | SELECT a FROM t FOR SHARE            | LOCKING_READ
            app     | -                                | SELECT @a FROM t                     |
            app     | CONNECTED                        | SELECT @a FROM t                     | SESSION_STATE
            app     | CONNECTED                        | SET sideduck_fresh = ON              |
            app     | CONNECTED                        | SET TRANSACTION READ ONLY            |
            app     | CONNECTED DIVERGED               | SELECT a FROM t                      | SESSION_STATE
            app     | CONNECTED LAST_QUERY_ON_MYSQL    | SELECT FOUND_ROWS()                  | SESSION_STATE
            app     | IN_TRANSACTION                   | SELECT a FROM t                      | TRANSACTION
            app     | IN_TRANSACTION                   | SELECT 1                             |
            app     | IN_TRANSACTION READ_ONLY         | SELECT a FROM t                      |
            app     | READ_ONLY TRANSACTION_ON_MYSQL   | SELECT a FROM t                      | TRANSACTION
            app     | -                                | SHOW TABLES                          | METADATA
            app     | -                                | CREATE TEMPORARY TABLE tmp (a INT)   | WRITE
            limited | -                                | SHOW TABLES                          |
            limited | -                                | DELETE FROM t                        | WRITE
            limited | -                                | DELETE FROM tmp                      |
            limited | -                                | PREPARE s FROM 'SELECT 1'            |
            reports | READ_ONLY                        | DELETE FROM t                        |
            reports | READ_ONLY                        | CREATE TEMPORARY TABLE tmp (a INT)   |
            """)
    void routesByTheUserTheSessionAndTheStatement(String user, String facts, String sql, Reason reason) {
        assertThat(router(user, facts).reasonFor(parse(sql))).isEqualTo(reason);
    }

    @ParameterizedTest
    @CsvSource({
        "UNKNOWN_TABLE, NOT_REPLICATED",
        "NOT_SUPPORTED, UNSUPPORTED",
        "TOO_STALE, LAG",
        "WRITES_PENDING, OWN_WRITES",
        "OUT_OF_MEMORY, UNAVAILABLE",
        "TABLE_DENIED,",
        "INTERRUPTED,",
        "TIMED_OUT,"
    })
    void triesOnMySqlWhatFailedForAReasonOfTheCopy(ErrorCode failure, Reason reason) {
        QueryException error = new QueryException(failure, "");

        assertThat(router("app", "-").reasonAfter(parse("SELECT a FROM t"), error))
                .isEqualTo(reason);
        assertThat(router("app", "-").reasonAfter(parse("SELECT /*+ ROUTE_DUCKDB */ a FROM t"), error))
                .isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            app     | -                        | SELECT a FROM t                        | true
            reports | READ_ONLY                | SELECT /*+ FRESH */ a FROM t           | true
            limited | -                        | SELECT a FROM t                        | false
            app     | IN_TRANSACTION READ_ONLY | SELECT a FROM t                        | false
            app     | -                        | SELECT /*+ ROUTE_DUCKDB */ a FROM t    | false
            app     | -                        | SELECT a /*!99999 , f() */ FROM t      | false
            app     | -                        | SELECT a INTO @a FROM t                | false
            reports | READ_ONLY                | SELECT a FROM tmp                      | false
            """)
    void looksUpOnlyWhatMeansTheSameOnASharedConnection(String user, String facts, String sql, boolean may) {
        assertThat(router(user, facts).mayLookUp(parse(sql))).isEqualTo(may);
    }
}
