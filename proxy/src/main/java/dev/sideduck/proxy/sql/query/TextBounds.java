package dev.sideduck.proxy.sql.query;

import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Keys;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.Term.ColumnRef;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/**
 * Bounds a page that is ordered by a text under a collation. The page of a sample ends no earlier than that of all rows, and it
 * costs far less to compare a text with that end than to make its key.
 */
final class TextBounds {
    private final Expr text;
    private final boolean descending;
    private final String sample;
    private final String end;

    private TextBounds(long wanted, Expr key, boolean descending, StoredScan scan, String rows) {
        this.descending = descending;
        text = key.carriedBy(new ColumnRef(scan.alias(), "c0", false));
        // So many rows make the keys of the sample as few as those of the rows that pass.
        long size = (long) Math.sqrt((double) wanted * scan.rows());
        sample = " FROM (SELECT " + key.sql() + " AS c0" + rows + " LIMIT " + size + ") AS " + scan.alias();
        end = "(SELECT c0" + sample + " ORDER BY " + Keys.order(text) + (descending ? " DESC" : "") + " LIMIT 1 OFFSET "
                + (wanted - 1) + ")";
    }

    /** The conditions, and if it pays one more that the wanted rows all meet. */
    static List<Expr> apply(long wanted, Expr key, boolean descending, BoundFrom tables, List<Expr> conditions) {
        StoredScan scan = tables.onlyScan();
        if (scan == null
                || wanted == 0
                || key.kind() != Kind.TEXT
                || key.type() instanceof ColumnType.Labelled
                || key.columns().isEmpty()
                || !Stream.concat(Stream.of(key), conditions.stream()).allMatch(value -> KeyBounds.isLocal(value, scan))
                || scan.rows() < Math.max(KeyBounds.FEWEST_ROWS, wanted * KeyBounds.MARGIN)
                || KeyBounds.picksFewRows(conditions, scan)
                || Keys.sign(key, "NULL") == null) {
            return conditions;
        }
        TextBounds bounds = new TextBounds(wanted, key, descending, scan, SelectBinder.filtered(tables, conditions));
        return BoundFrom.concat(
                conditions, List.of(Expr.applied("bound", List.of(key), keys -> bounds.test(keys.get(0)))));
    }

    private Expr test(Expr key) {
        String within = "(" + beyond(Objects.requireNonNull(Keys.sign(key, end)), "0") + " IS NOT TRUE)";
        return Expr.bool(
                key.isColumn()
                        ? Sql.when(Sql.infix(Sql.call("unicode", key), "IN", initialsBeyond()), "FALSE", within)
                        : within,
                false);
    }

    private String beyond(String value, String limit) {
        return Sql.infix(value, descending ? "<" : ">", limit);
    }

    /**
     * The sample's first characters that alone put a text beyond the end, so that most rows need no call into Java. A character
     * decides if its keys begin alike whatever follows it. Under MariaDB's collations, the next one may change the weight of a letter.
     */
    private String initialsBeyond() {
        String initial = "chr(" + text.sql() + ")";
        String start = keyStart(initial + " || '0'");
        return "(SELECT c0 FROM (SELECT DISTINCT unicode(c0) AS c0" + sample + " OFFSET 0) AS "
                + ((ColumnRef) text.term()).table()
                + " WHERE CASE WHEN c0 BETWEEN 33 AND "
                + (text.collation().name().contains("uca1400") ? 126 : Character.MAX_CODE_POINT)
                + " THEN " + start + " = " + keyStart(initial + " || 'z'") + " AND " + beyond(start, keyStart(end))
                + " END)";
    }

    private String keyStart(String sql) {
        return Sql.call("left", Keys.order(text.withSql("(" + sql + ")").withText(text.coercibility(), false)), 1);
    }
}
