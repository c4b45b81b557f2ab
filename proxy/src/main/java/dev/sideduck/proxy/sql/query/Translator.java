package dev.sideduck.proxy.sql.query;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.sql.OutputColumn;
import dev.sideduck.proxy.sql.Relations;
import dev.sideduck.proxy.sql.SessionValues;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.Translation;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.expr.CoreFunctions;
import dev.sideduck.proxy.sql.expr.JavaFunction;
import dev.sideduck.proxy.sql.function.GroupConcat;
import dev.sideduck.proxy.sql.function.table.FunctionTable;
import dev.sideduck.proxy.sql.parse.Statement;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Turns a MySQL query into a DuckDB query with the same answer. Every failure is a {@link QueryException}. */
public final class Translator {
    private static final List<String> REFUSED_MODES = List.of(
            "PAD_CHAR_TO_FULL_LENGTH",
            "ORACLE",
            "MSSQL",
            "EMPTY_STRING_IS_NULL",
            "ALLOW_INVALID_DATES",
            "TIME_TRUNCATE_FRACTIONAL");

    private final Settings settings;
    private final SessionValues session;
    private final Relations relations;

    public Translator(Settings settings, SessionValues session, Relations relations) {
        this.settings = settings;
        this.session = session;
        this.relations = relations;
    }

    /** Gives the connection's database the Java functions that translations call, unless it has them. */
    public static synchronized void install(Connection connection) throws SQLException {
        List<JavaFunction> functions = new ArrayList<>(CoreFunctions.all());
        FunctionTable.FAMILIES.forEach(family -> functions.addAll(family.javaFunctions()));
        functions.add(JsonTableRows.ROWS);
        functions.addAll(GroupConcat.JAVA_FUNCTIONS);
        try (java.sql.Statement probe = connection.createStatement()) {
            probe.execute("SELECT " + functions.get(functions.size() - 1).call("NULL", "NULL"));
        } catch (SQLException notInstalled) {
            for (JavaFunction function : functions) {
                function.register(connection);
            }
        }
    }

    /** Translates a read, with one value for each {@code ?}. A write gets error 1290, and other statements 1235 or 1064. */
    public Translation translate(Statement statement, List<Value> parameters) {
        switch (statement.kind()) {
            case WRITE ->
                throw new QueryException(
                        ErrorCode.READ_ONLY,
                        "Sideduck is a read-only copy, so it cannot execute this statement; run it on MySQL");
            case LOCKING_READ -> throw QueryException.notSupported("locking reads");
            case READ, OTHER -> {}
        }
        checkMode(settings);
        if (parameters.size() != statement.parameterCount()) {
            throw new QueryException(
                    ErrorCode.WRONG_ARGUMENTS,
                    "The query has " + statement.parameterCount() + " parameters, but " + parameters.size()
                            + " values were given");
        }
        return QueryBinder.translate(statement.query(), parameters, settings, session, relations);
    }

    /** The columns of a read whose parameters are not known yet. Their types may change once they are. */
    public List<OutputColumn> describe(Statement statement) {
        try {
            return translate(statement, Collections.nCopies(statement.parameterCount(), Value.NULL))
                    .columns();
        } catch (QueryException e) {
            if (e.code() != ErrorCode.NOT_SUPPORTED || statement.parameterCount() == 0) {
                throw e;
            }
            // Some places, such as the offset of LAG, take a number but not NULL.
            return translate(statement, Collections.nCopies(statement.parameterCount(), Value.of(1)))
                    .columns();
        }
    }

    static void checkMode(Settings settings) {
        for (String mode : REFUSED_MODES) {
            if (settings.sqlMode().has(mode)) {
                throw QueryException.notSupported("the sql_mode " + mode);
            }
        }
    }
}
