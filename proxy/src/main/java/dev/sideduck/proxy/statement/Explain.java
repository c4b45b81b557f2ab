package dev.sideduck.proxy.statement;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.result.Listing;
import dev.sideduck.proxy.sql.Statement;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** EXPLAIN, which tells where a statement would run and how. */
public final class Explain {
    private Explain() {}

    /** The text of the statement that an EXPLAIN is about; null for any other statement, or a form that is refused. */
    public static @Nullable String subject(Statement statement) {
        Words words = new Words(statement);
        try {
            return words.acceptAny("EXPLAIN", "DESCRIBE", "DESC") ? subject(words) : null;
        } catch (QueryException refused) {
            return null;
        }
    }

    /** The statement to explain, from just after the first word; null if a table is to be described. */
    static @Nullable String subject(Words words) {
        if (words.at("ANALYZE") || words.at("FOR")) {
            throw QueryException.notSupported("EXPLAIN " + words.keyword());
        }
        words.acceptAny("EXTENDED", "PARTITIONS");
        if (words.accept("FORMAT", "=") && words.nameOrString().equalsIgnoreCase("JSON")) {
            throw QueryException.notSupported("EXPLAIN FORMAT=JSON");
        }
        boolean statement = Stream.of(
                        "SELECT", "WITH", "TABLE", "VALUES", "FROM", "(", "INSERT", "REPLACE", "UPDATE", "DELETE")
                .anyMatch(words::at);
        return statement ? words.rest() : null;
    }

    public static Listing listing(String route, String details) {
        return Listing.of("EXPLAIN", List.of(Listing.row("Route: " + route + "\n" + details)));
    }
}
