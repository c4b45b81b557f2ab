package dev.sideduck.proxy.sql;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.NamedZones;
import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.StoredFunction;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.proxy.sql.parse.Statement;
import dev.sideduck.proxy.sql.query.Translator;
import dev.sideduck.replicator.Catalog;
import dev.sideduck.testkit.RunSql;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.duckdb.DuckDBConnection;

/** Runs a query on MySQL and, translated, on a copy in DuckDB, and tells how the answers differ. */
final class Oracle implements SessionValues, Relations {
    /** Settings for the connection to MySQL, under which the driver hands over values as they were sent. */
    static final String[] DRIVER_SETTINGS = {
        "tinyInt1isBit=false", "yearIsDateType=false", "jdbcCompliantTruncation=false", "characterSetResults=UTF-8"
    };

    /** How a query fared. */
    enum Verdict {
        /** Both sides give the same rows. */
        SAME,
        /** MySQL gives rows, and the translation is refused. */
        REFUSED,
        /** MySQL fails, and the translation fails with the same number or is refused. */
        SAME_ERROR,
        /** Both sides fail, with different numbers. */
        OTHER_ERROR,
        /** MySQL fails, and the translation gives rows. */
        LENIENT,
        WRONG
    }

    /** A verdict, and what led to it. */
    record Outcome(Verdict verdict, String detail) {}

    private final Connection mysql;
    private final Connection duckDb;
    private final Catalog catalog;
    private final NamedZones zones;
    private Settings settings;
    private Statistics statistics;

    Oracle(Connection mysql, Connection duckDb, Catalog catalog, NamedZones zones) throws SQLException {
        this.zones = zones;
        this.mysql = mysql;
        this.duckDb = duckDb;
        this.catalog = catalog;
        statistics = new Statistics(sql -> Statistics.read(duckDb, sql));
        Translator.install(duckDb);
        set("SET time_zone = '+00:00'");
    }

    /** Runs a SET on MySQL, and takes over the settings that result. */
    void set(String statement) {
        RunSql.execute(mysql, statement);
        Map<String, String> variables = new HashMap<>(catalog.source().variables());
        String limit = RunSql.value(mysql, "SELECT @@sql_select_limit LIMIT 1");
        RunSql.execute(mysql, "SET sql_select_limit = DEFAULT");
        RunSql.rows(mysql, "SHOW SESSION VARIABLES").forEach(row -> variables.put(row.get(0), row.get(1)));
        RunSql.execute(mysql, "SET sql_select_limit = " + limit);
        variables.put("sql_select_limit", limit);
        SourceServer source = catalog.source();
        settings = Settings.of(
                        source.mariaDb(),
                        source.version(),
                        RunSql.rows(mysql, "SELECT DATABASE() LIMIT 1").get(0).get(0),
                        ZoneId.of(variables.get("time_zone")),
                        variables::getOrDefault)
                .withZones(zones);
    }

    /** The values of a query of one column, in DuckDB's own dialect. */
    List<String> askDuckDb(String sql) {
        return RunSql.rows(duckDb, sql).stream().map(row -> row.get(0)).toList();
    }

    Settings settings() {
        return settings;
    }

    Translation translate(String sql) {
        return new Translator(settings, this, this).translate(Statement.of(sql, settings), List.of());
    }

    Outcome compare(String sql) {
        Answer expected = null;
        SQLException expectedError = null;
        try {
            expected = Answer.fromMySql(mysql, sql);
        } catch (SQLException e) {
            if (e.getErrorCode() == 0) {
                throw new IllegalStateException("MySQL gave no answer to " + sql, e);
            }
            expectedError = e;
        }
        try {
            Answer actual = answer(sql);
            return expectedError != null
                    ? new Outcome(Verdict.LENIENT, expectedError.getMessage())
                    : difference(expected, actual, isOrdered(sql));
        } catch (QueryException e) {
            String detail = e.code().number() + " " + e.getMessage();
            if (expectedError != null) {
                boolean same = e.code() == ErrorCode.NOT_SUPPORTED || e.code().number() == expectedError.getErrorCode();
                return new Outcome(
                        same ? Verdict.SAME_ERROR : Verdict.OTHER_ERROR,
                        detail + "; MySQL: " + expectedError.getMessage());
            }
            return new Outcome(e.code() == ErrorCode.NOT_SUPPORTED ? Verdict.REFUSED : Verdict.WRONG, detail);
        } catch (SQLException | RuntimeException e) {
            return new Outcome(Verdict.WRONG, e + " at " + e.getStackTrace()[0]);
        }
    }

    Answer answer(String sql) throws SQLException {
        Translation translation = translate(sql);
        try {
            return Answer.fromDuckDb(duckDb, translation, settings.timeZone());
        } catch (SQLException e) {
            SQLException cause = e.getMessage().endsWith("Invalid result set") ? hiddenCause(translation, e) : e;
            throw RuntimeErrors.explain(cause).orElseThrow(() -> cause);
        }
    }

    /** A connection that streams tells why a query failed before its first row only through this call. */
    private SQLException hiddenCause(Translation translation, SQLException vague) {
        try (var statement = ((DuckDBConnection) duckDb).prepare("EXPLAIN ANALYZE " + translation.sql());
                var result = statement.query()) {
            result.nextChunk();
            return vague;
        } catch (SQLException e) {
            return e;
        }
    }

    /** Whether there is an ORDER BY or a ROLLUP outside all parentheses. */
    private boolean isOrdered(String sql) {
        int depth = 0;
        for (var token : Statement.of(sql, settings).tokens().list()) {
            depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
            if (depth == 0 && (token.is("ORDER") || token.is("ROLLUP"))) {
                return true;
            }
        }
        return false;
    }

    private static Outcome difference(Answer expected, Answer actual, boolean ordered) {
        if (!expected.labels().equals(actual.labels())) {
            return wrong("labels", expected.labels(), actual.labels());
        }
        List<List<String>> want = new ArrayList<>(expected.rows());
        List<List<String>> got = new ArrayList<>(actual.rows());
        if (!ordered) {
            want.sort(Comparator.comparing(Object::toString));
            got.sort(Comparator.comparing(Object::toString));
        }
        for (int row = 0; row < Math.min(want.size(), got.size()); row++) {
            for (int i = 0; i < expected.labels().size(); i++) {
                if (!want.get(row).get(i).equals(got.get(row).get(i))) {
                    return wrong(
                            "row " + row + " (" + want.get(row).get(0) + "), "
                                    + expected.labels().get(i),
                            want.get(row).get(i),
                            got.get(row).get(i));
                }
            }
        }
        if (want.size() != got.size()) {
            return wrong("rows", want.size(), got.size());
        }
        for (int i = 0; i < expected.types().size(); i++) {
            if (!expected.types().get(i).equals(actual.types().get(i))) {
                return wrong(
                        "type of " + expected.labels().get(i),
                        expected.types().get(i),
                        actual.types().get(i));
            }
        }
        return new Outcome(Verdict.SAME, "");
    }

    private static Outcome wrong(String what, Object expected, Object actual) {
        return new Outcome(Verdict.WRONG, what + ": MySQL " + expected + ", here " + actual);
    }

    /** Makes every table look so large and repetitive that all the rewrites for large tables apply, with ranges that are out of date. */
    Oracle asIfLarge() {
        statistics = new Statistics(sql -> {
            List<Long> known = sql.contains("count(*)") ? List.of(1_000_000_000L) : Statistics.read(duckDb, sql);
            return known.size() < 2 || known.get(0) >= known.get(1)
                    ? known
                    : List.of(known.get(0) + 1, Math.max(known.get(0) + 1, known.get(0) / 2 + known.get(1) / 2));
        });
        return this;
    }

    @Override
    public Catalog catalog() {
        return catalog;
    }

    @Override
    public Optional<StoredFunction> function(TableName name) {
        return Optional.ofNullable(catalog.functions()
                .get(new TableName(name.database(), name.table().toLowerCase(Locale.ROOT))));
    }

    @Override
    public Statistics statistics() {
        return statistics;
    }

    @Override
    public Relation resolve(TableName name) {
        if (catalog.views().containsKey(name)) {
            return new Relation.Defined(catalog.views().get(name));
        } else if (!catalog.tables().containsKey(name)) {
            throw new QueryException(ErrorCode.UNKNOWN_TABLE, "Table '" + name + "' doesn't exist");
        }
        return new Relation.Stored(catalog.tables().get(name));
    }

    @Override
    public Optional<Value> systemVariable(String name, boolean global) {
        return Optional.empty();
    }

    @Override
    public Value userVariable(String name) {
        return Value.NULL;
    }

    @Override
    public Optional<Value> function(String name) {
        return Optional.empty();
    }

    /** MySQL's, so that {@code SET timestamp} stops the clock on both sides. */
    @Override
    public Instant now() {
        String micros = RunSql.value(mysql, "SELECT CAST(UNIX_TIMESTAMP(NOW(6)) * 1000000 AS SIGNED)");
        return Instant.EPOCH.plusNanos(Long.parseLong(micros) * 1000);
    }
}
