package dev.sideduck.proxy.replay;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.syntax.Syntax;
import dev.sideduck.mysql.syntax.Tokens;
import dev.sideduck.proxy.replay.Target.Answer;
import dev.sideduck.proxy.replay.Target.Rejection;
import dev.sideduck.proxy.replay.Target.Reply;
import dev.sideduck.replicator.source.Queries;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Runs one example on both servers. MySQL's snapshot is opened just before the sidecar takes a fresh one, so that few
 * commits fall between the two. Results differ only if they do so in every round, while neither changes.
 */
final class Comparer {
    private static final int FEWEST_ROUNDS = 3;
    private static final int MOST_ROUNDS = 12;
    private static final double QUICK_SECONDS = 1;

    private final Target mysql;
    private final Target sidecar;
    private final Syntax syntax;
    private final Set<TableName> views;
    private final double restPerBusySecond;

    /** What the servers made of a query at one moment. MySQL may not have been asked. */
    private record Round(@Nullable Reply mysql, Reply sidecar) {}

    Comparer(Target mysql, Target sidecar, Syntax syntax, int loadPercent) throws SQLException {
        this.mysql = mysql;
        this.sidecar = sidecar;
        this.syntax = syntax;
        this.restPerBusySecond = 100.0 / loadPercent - 1;
        this.views = Queries.rows(
                        mysql.connection(),
                        "SELECT LOWER(TABLE_SCHEMA), LOWER(TABLE_NAME) FROM information_schema.TABLES WHERE TABLE_TYPE = 'VIEW'")
                .stream()
                .map(row -> new TableName(row.get(0), row.get(1)))
                .collect(Collectors.toSet());
    }

    Trial run(Sample example) throws SQLException {
        Tokens tokens;
        try {
            tokens = example.whole() ? Tokens.of(example.sql(), syntax) : Tokens.first(1, example.sql(), syntax);
        } catch (QueryException e) {
            return Trial.notRun(Verdict.SKIPPED, "it has an open quote, or too many tokens");
        }
        String obstacle = Screening.obstacle(tokens, example);
        if (obstacle != null) {
            return Trial.notRun(Verdict.SKIPPED, obstacle);
        }
        long now = Instant.now().getEpochSecond();
        Rejection noDatabase = mysql.enter(example.database(), now);
        if (noDatabase != null) {
            return failedOnMySql(noDatabase, Double.NaN);
        }
        Rejection notReplicated = sidecar.enter(example.database(), now);
        if (notReplicated != null) {
            return Trial.notRun(Verdict.REFUSED, notReplicated.message());
        }
        return compare(Ordering.of(tokens), Screening.mayCallUnknownCode(tokens, example.database(), views));
    }

    private Trial compare(Ordering query, boolean guarded) throws SQLException {
        // Without waiting for freshness, which would be counted in the sidecar's time.
        Round first = round(query.sql(), false, guarded);
        if (!(first.mysql() instanceof Answer expected) || !(first.sidecar() instanceof Answer actual)) {
            return unanswered(first);
        }
        double mysqlSeconds = expected.seconds();
        double sideduckSeconds = actual.seconds();
        if (mysqlSeconds + sideduckSeconds < QUICK_SECONDS) {
            Round warm = round(query.sql(), false, guarded);
            if (warm.mysql() instanceof Answer one && warm.sidecar() instanceof Answer other) {
                mysqlSeconds = Math.min(mysqlSeconds, one.seconds());
                sideduckSeconds = Math.min(sideduckSeconds, other.seconds());
            }
        }
        Trial trial = expected.rows().matches(actual.rows(), query.ordered())
                ? Trial.notRun(Verdict.SAME, "")
                : lookCloser(query, guarded);
        return new Trial(trial.verdict(), trial.reason(), mysqlSeconds, sideduckSeconds);
    }

    private Trial lookCloser(Ordering query, boolean guarded) throws SQLException {
        String sql = query.sql();
        boolean tiesBroken = false;
        boolean changing = false;
        Fingerprint lastExpected = null;
        Fingerprint lastActual = null;
        double spent = 0;
        for (int rounds = 1; ; rounds++) {
            Round round = round(sql, true, guarded);
            if (!(round.mysql() instanceof Answer expected) || !(round.sidecar() instanceof Answer actual)) {
                return Trial.notRun(
                        Verdict.UNCHECKED,
                        "a second look failed: " + unanswered(round).reason());
            }
            boolean inOrder = query.ordered() || tiesBroken;
            if (expected.rows().matches(actual.rows(), inOrder)) {
                return Trial.notRun(
                        Verdict.SAME, tiesBroken ? "apart from rows whose order the query leaves open" : "");
            } else if (!tiesBroken && query.couldExplain(expected.rows(), actual.rows())) {
                sql = query.withoutTies(expected.rows().fields());
                tiesBroken = true;
                lastExpected = null;
                rounds = 0;
                continue;
            }
            if (lastExpected != null && lastActual != null) {
                changing |=
                        !lastExpected.matches(expected.rows(), inOrder) || !lastActual.matches(actual.rows(), inOrder);
            }
            lastExpected = expected.rows();
            lastActual = actual.rows();
            spent += expected.seconds();
            if (rounds >= MOST_ROUNDS || (rounds >= FEWEST_ROUNDS && spent > QUICK_SECONDS)) {
                return changing
                        ? Trial.notRun(Verdict.UNCHECKED, "its answer changes from one run to the next")
                        : Trial.notRun(
                                Verdict.DIFFERENT,
                                lastExpected.difference(lastActual)
                                        + (query.inner() == null
                                                ? ""
                                                : "; see whether its " + query.inner() + " leaves an order open"));
            }
        }
    }

    private Round round(String sql, boolean fresh, boolean guarded) throws SQLException {
        mysql.execute("START TRANSACTION READ ONLY" + (fresh ? ", WITH CONSISTENT SNAPSHOT" : ""));
        // The hint keeps a forwarding sidecar from asking MySQL, and the changing comment keeps its cache out.
        Reply actual = sidecar.query(
                "/*+ ROUTE_DUCKDB" + (fresh ? " FRESH" : "") + " */ /* replay " + System.nanoTime() + " */ " + sql);
        Reply expected = guarded && actual instanceof Rejection ? null : mysql.query(sql);
        mysql.execute("ROLLBACK");
        if (expected != null) {
            long end = System.nanoTime() + (long) (expected.seconds() * restPerBusySecond * 1e9);
            while (end - System.nanoTime() > 0) {
                LockSupport.parkNanos(end - System.nanoTime());
            }
        }
        return new Round(expected, actual);
    }

    private static Trial unanswered(Round round) {
        double mysqlSeconds = round.mysql() instanceof Answer answer ? answer.seconds() : Double.NaN;
        if (!(round.sidecar() instanceof Rejection refusal)) {
            return failedOnMySql(
                    (Rejection) Objects.requireNonNull(round.mysql()),
                    round.sidecar().seconds());
        } else if (round.mysql() instanceof Rejection failure && !failure.timedOut()) {
            return failedOnMySql(failure, Double.NaN);
        }
        boolean passing = refusal.timedOut()
                || Arrays.stream(ErrorCode.values())
                        .anyMatch(code ->
                                code.number() == refusal.code() && code.category() == ErrorCode.Category.UNAVAILABLE);
        return new Trial(passing ? Verdict.UNCHECKED : Verdict.REFUSED, refusal.message(), mysqlSeconds, Double.NaN);
    }

    private static Trial failedOnMySql(Rejection failure, double sideduckSeconds) {
        return failure.timedOut()
                ? new Trial(Verdict.UNCHECKED, "MySQL took longer than --timeout", failure.seconds(), sideduckSeconds)
                : new Trial(Verdict.UNCHECKED, "it fails on MySQL: " + failure.message(), Double.NaN, sideduckSeconds);
    }
}
