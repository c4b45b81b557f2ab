package dev.sideduck.proxy.sql.expr;

import dev.sideduck.replicator.StoredTable;
import dev.sideduck.replicator.TextFact;
import java.util.List;

/** The letters that an ASCII text can have. Text that is of one case already is compared as stored, by DuckDB's fastest means. */
public enum Letters {
    ANY,
    LOWER,
    UPPER,
    NONE;

    public static Letters of(StoredTable table, String column) {
        boolean noUpper = table.textFacts().contains(new TextFact(column, TextFact.Kind.NO_UPPER_CASE));
        boolean noLower = table.textFacts().contains(new TextFact(column, TextFact.Kind.NO_LOWER_CASE));
        return noUpper ? (noLower ? NONE : LOWER) : (noLower ? UPPER : ANY);
    }

    /** {@link #UPPER} or {@link #LOWER}, whichever it takes less work to bring these texts to. */
    public static Letters cheapest(List<Expr> texts) {
        return texts.stream().anyMatch(text -> text.letters() == UPPER) ? UPPER : LOWER;
    }

    /** An ASCII text in this case, which is {@link #UPPER} or {@link #LOWER}. */
    public String fold(Expr text) {
        return text.letters() == this || text.letters() == NONE
                ? text.sql()
                : Widths.copying(text, value -> Sql.call(this == UPPER ? "upper" : "lower", value));
    }
}
