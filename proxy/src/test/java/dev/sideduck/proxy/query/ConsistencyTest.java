package dev.sideduck.proxy.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.proxy.query.request.Dialect;
import dev.sideduck.proxy.query.request.Plan;
import dev.sideduck.proxy.query.request.QueryOptions;
import dev.sideduck.proxy.query.request.QueryRequest;
import dev.sideduck.proxy.sql.SessionValues;
import dev.sideduck.replicator.ReplicaView;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Times are in seconds, and it is now 100. */
class ConsistencyTest {
    private static final long SECOND = 1_000_000_000;
    private static final Set<TableName> TABLES = Set.of(new TableName("shop", "a"), new TableName("shop", "b"));
    private static final Plan PLAN =
            new Plan(Dialect.MYSQL, "", List.of(), null, List.of(), List.of(), TABLES, List.of(), 1, true, true);

    private static Consistency consistency(boolean fresh, Long maxLag, Long lastWrite) {
        QueryOptions options =
                new QueryOptions(Dialect.MYSQL, fresh, maxLag == null ? null : Duration.ofSeconds(maxLag), null);
        QueryRequest request = new QueryRequest(
                dev.sideduck.proxy.sql.parse.Statement.opaque(""),
                List.of(),
                null,
                null,
                SessionValues.NONE,
                options,
                false,
                Map.of());
        return new Consistency(
                null,
                () -> 100 * SECOND,
                request,
                100 * SECOND,
                lastWrite == null ? OptionalLong.empty() : OptionalLong.of(lastWrite * SECOND));
    }

    private static ReplicaView view(long completeAt, boolean whole) {
        return (ReplicaView) java.lang.reflect.Proxy.newProxyInstance(
                ReplicaView.class.getClassLoader(),
                new Class<?>[] {ReplicaView.class},
                (view, method, arguments) -> switch (method.getName()) {
                    case "lagSeconds" -> 100.0 - completeAt;
                    case "mismatch" -> whole ? Optional.empty() : Optional.of("a is stale");
                    default -> "";
                });
    }

    @ParameterizedTest
    @CsvSource({"95, true, 4, , TOO_STALE", "95, true, , 96, WRITES_PENDING", "99, false, , , MIXED_COMMITS"})
    void refusesAViewThatIsNotFit(long completeAt, boolean whole, Long maxLag, Long lastWrite, ErrorCode code) {
        assertThatThrownBy(
                        () -> consistency(false, maxLag, lastWrite).head(PLAN, view(completeAt, whole), TABLES, false))
                .isInstanceOfSatisfying(
                        QueryException.class, error -> assertThat(error.code()).isEqualTo(code));
    }

    @Test
    void takesAViewAtItsLimits() {
        assertThat(consistency(false, 5L, 95L)
                        .head(PLAN, view(95, true), TABLES, false)
                        .lagSeconds())
                .isEqualTo(5);
    }

    @ParameterizedTest
    @CsvSource({"false, 10, , 7", "false, 7, 93, 7", "false, 6, ,", "false, , ,", "true, 10, ,", "false, 10, 94,"})
    void servesAnOutdatedResultOnlyWithinMaxLagAndWithItsOwnLag(
            boolean fresh, Long maxLag, Long lastWrite, Double lag) {
        ResultCache.Entry entry = new ResultCache.Entry(PLAN, null, Map.of(), OptionalLong.of(93 * SECOND), "then");

        assertThat(consistency(fresh, maxLag, lastWrite).headOfOlder(entry))
                .isEqualTo(lag == null ? null : new QueryResult.Head(PLAN, lag, "then", true));
    }
}
