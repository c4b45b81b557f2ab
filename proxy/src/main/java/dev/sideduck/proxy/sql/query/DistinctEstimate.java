package dev.sideduck.proxy.sql.query;

import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.StoredPaths;
import dev.sideduck.proxy.sql.expr.Term.ColumnRef;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** An estimate of how many combinations some columns have, as the product of their numbers of distinct values. */
final class DistinctEstimate {
    /** The guess for a value of which there are no statistics. */
    private static final double SOME_VALUES = 200;

    private final Progress progress;
    private final Map<String, Double> factors;

    DistinctEstimate(Progress progress) {
        this(progress, Map.of());
    }

    private DistinctEstimate(Progress progress, Map<String, Double> factors) {
        this.progress = progress;
        this.factors = new HashMap<>(factors);
    }

    double count() {
        return factors.values().stream().reduce(1.0, (a, b) -> a * b);
    }

    /** With a value as it is. */
    DistinctEstimate with(Expr value) {
        DistinctEstimate more = new DistinctEstimate(progress, factors);
        double bound =
                new DistinctEstimate(progress).withLeavesOf(List.of(value)).count();
        more.factors.put(
                value.carrier(),
                value.isTableColumn() || value.calls(Set.of("DATE"))
                        ? Math.min(bound, (double) progress.mostRows())
                        : Math.min(bound, SOME_VALUES));
        return more;
    }

    /** With all that the values are computed from. It is infinite unless statistics tell of each such column. */
    DistinctEstimate withLeavesOf(Collection<Expr> values) {
        DistinctEstimate more = new DistinctEstimate(progress, factors);
        values.forEach(more::addLeaves);
        return more;
    }

    private void addLeaves(Expr whole) {
        Expr value = Objects.requireNonNullElse(StoredPaths.of(whole), whole);
        TruncatedTime time = TruncatedTime.readBy(value);
        StoredScan scan = progress.scanOf(value);
        if (time != null) {
            factors.put(time.truncated().carrier(), time.values(progress));
        } else if (TruncatedTime.buckets(value, progress) > 0) {
            factors.put(value.carrier(), TruncatedTime.buckets(value, progress));
            return;
        } else if (scan != null && value.kind() != Kind.OPAQUE && value.kind() != Kind.DOUBLE) {
            factors.put(value.carrier(), Math.max(1, (double) scan.distinctValues((ColumnRef) value.term())));
        } else if (value.isColumn() || !value.isScalar()) {
            factors.put(value.carrier(), Double.POSITIVE_INFINITY);
        }
        value.term().arguments().stream().skip(time == null ? 0 : 1).forEach(this::addLeaves);
    }
}
