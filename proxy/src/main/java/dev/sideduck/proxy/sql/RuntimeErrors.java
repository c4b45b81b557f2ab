package dev.sideduck.proxy.sql;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.replicator.DuckSql;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Errors that only the rows can show. A translation raises them inside DuckDB, and this class reads them back. */
public final class RuntimeErrors {
    private static final Pattern RAISED =
            Pattern.compile("^(?:[\\w .]+: )*(?:Could not convert string ')?sideduck:([A-Z_]+):(.*?)(?:' to BOOL.*)?$");
    private static final Pattern OVERFLOW = Pattern.compile("Out of Range Error|Overflow|Conversion Error");

    private static final Pattern UNPLANNABLE =
            Pattern.compile("Binder Error|Not implemented Error|Max expression depth");

    private RuntimeErrors() {}

    /** A DuckDB expression, of any type, that fails the query when it is evaluated. */
    public static String raise(ErrorCode code, String message) {
        return "error(" + DuckSql.string(tagged(code, message)) + ")";
    }

    /** DuckDB allows no {@code error()} in a window's keys. There, a cast that fails carries the message. */
    public static String withoutVolatility(String sql) {
        return sql.replace(
                "error('sideduck:", "invoke(lambda e: CASE WHEN CAST(e AS BOOLEAN) THEN NULL END, 'sideduck:");
    }

    /** What a Java function throws so that the error gets through DuckDB, which keeps only its text. */
    public static RuntimeException throughDuckDb(QueryException error) {
        return new IllegalStateException(tagged(error.code(), String.valueOf(error.getMessage())));
    }

    private static String tagged(ErrorCode code, String message) {
        return "sideduck:" + code.name() + ":" + message.replaceAll("\\R", " ");
    }

    /** A DuckDB expression that refuses the query when it is evaluated. */
    public static String refuse(String construct) {
        return raise(
                ErrorCode.NOT_SUPPORTED,
                String.valueOf(QueryException.notSupported(construct).getMessage()));
    }

    /** DuckDB's own error, from one that came through an Arrow stream. */
    public static SQLException fromArrow(IOException failure) {
        String message = String.valueOf(failure.getMessage());
        return new SQLException(message.replaceFirst("(?s)^.*?CDataJniException\\{.*?message=(.*)}$", "$1"), failure);
    }

    /** What to tell the client when DuckDB fails to run a translation; empty if the translation is not the cause. */
    public static Optional<QueryException> explain(SQLException failure) {
        String firstLine =
                String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
        Matcher raised = RAISED.matcher(firstLine);
        if (raised.find()
                && Arrays.stream(ErrorCode.values())
                        .anyMatch(code -> code.name().equals(raised.group(1)))) {
            return Optional.of(new QueryException(ErrorCode.valueOf(raised.group(1)), raised.group(2), failure));
        }
        if (firstLine.contains("More than one row returned by a subquery")) {
            return Optional.of(
                    new QueryException(ErrorCode.SUBQUERY_ROWS, "Subquery returns more than 1 row", failure));
        }
        if (OVERFLOW.matcher(firstLine).find()) {
            return Optional.of(QueryException.notSupported("a value that is out of range (" + firstLine + ")"));
        }
        if (UNPLANNABLE.matcher(firstLine).find()) {
            return Optional.of(QueryException.notSupported("this form of query (" + firstLine + ")"));
        }
        return Optional.empty();
    }
}
