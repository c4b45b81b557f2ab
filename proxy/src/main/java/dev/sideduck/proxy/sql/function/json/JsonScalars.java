package dev.sideduck.proxy.sql.function.json;

import dev.sideduck.proxy.sql.RuntimeErrors;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Sql;

/** JSON scalars as SQL numbers. What is no number, nor text or a truth value, is refused. */
public final class JsonScalars {
    private JsonScalars() {}

    /** The text of a number, or of a string that MySQL would read one from. */
    public static String numberText(Expr json) {
        return Sql.let(
                Sql.cast(json, "VARCHAR"),
                text -> Sql.when(
                        text + " = 'true'",
                        "'1'",
                        text + " = 'false'",
                        "'0'",
                        "NOT " + Sql.call("regexp_full_match", text, "'[-+.0-9e]+|\"-?[0-9]+(\\.[0-9]+)?\"'"),
                        RuntimeErrors.refuse("CAST of JSON that is no number to a number"),
                        Sql.call("trim", text, "'\"'")));
    }

    /** A half is refused: it rounds one way if MySQL holds it as a double, and another if as a decimal. */
    public static String toInteger(Expr json) {
        return Sql.let(
                Sql.cast(json, "VARCHAR"),
                written -> Sql.let(
                        numberText(json.withSql(written)),
                        text -> Sql.when(
                                Sql.call("regexp_full_match", written, "'.*(e[-0-9]+|\\.50*)'") + " AND " + written
                                        + " NOT IN ('true', 'false')",
                                RuntimeErrors.refuse("CAST of the JSON number with this fraction to an integer"),
                                Sql.cast(
                                        Sql.when(
                                                Sql.call("starts_with", written, "'\"'"),
                                                Sql.call("split_part", text, "'.'", 1),
                                                text),
                                        "BIGINT"))));
    }
}
