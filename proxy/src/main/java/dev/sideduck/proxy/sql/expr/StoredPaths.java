package dev.sideduck.proxy.sql.expr;

import dev.sideduck.mysql.json.JsonPath;
import dev.sideduck.mysql.json.JsonText;
import dev.sideduck.proxy.sql.Value;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The parts of JSON columns that the copy keeps in hidden columns of their own, in MySQL's text. */
public final class StoredPaths {
    private StoredPaths() {}

    /** The column that holds what JSON_EXTRACT gives for a document and a path, if there is one. */
    public static @Nullable Expr find(Expr document, Expr path) {
        Term.ColumnRef column = !document.paths().isEmpty() && path.constant() instanceof Value.Text text
                ? document.paths().get(JsonPath.of(text.value()))
                : null;
        return column == null ? null : Expr.of("", Types.JSON, true).carriedBy(column);
    }

    /** The column that can stand in for a value, if that is such a call of JSON_EXTRACT. */
    public static @Nullable Expr of(Expr value) {
        List<Expr> arguments = value.term().arguments();
        return value.calls(Set.of("JSON_EXTRACT")) && arguments.size() == 2
                ? find(arguments.get(0), arguments.get(1))
                : null;
    }

    /**
     * A test that every row passes in which {@code column->>path} equals a constant byte for byte, and that DuckDB can put to
     * the entries of a dictionary. Null if the values are not such.
     */
    static @Nullable String mayEqual(Expr text, Expr constant) {
        Expr column =
                text.calls(Set.of("JSON_UNQUOTE")) ? of(text.term().arguments().get(0)) : null;
        return column != null
                        && constant.coercibility() == Coercibility.LITERAL
                        && constant.constant() instanceof Value.Text sought
                        && JsonText.quoted(sought.value()).length()
                                == sought.value().length() + 2
                        && !sought.value().endsWith(" ")
                ? Sql.call("contains", column, constant)
                : null;
    }
}
