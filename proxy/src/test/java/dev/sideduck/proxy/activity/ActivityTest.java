package dev.sideduck.proxy.activity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.syntax.SqlMode;
import dev.sideduck.mysql.syntax.Syntax;
import dev.sideduck.proxy.auth.User;
import dev.sideduck.proxy.query.request.Dialect;
import dev.sideduck.proxy.statement.StatementShape;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ActivityTest {
    private static final User USER = User.unrestricted("app", () -> "");

    private static ShapeKey key(String sql) {
        return new ShapeKey(
                USER, "shop", Dialect.MYSQL, StatementShape.of(sql, new Syntax(false, 80400, SqlMode.DEFAULT)));
    }

    @Test
    void thePercentileIsAtMostATenthTooHigh() {
        Random random = new Random(1);
        for (int calls : new int[] {1, 2, 99, 100, 101, 5000}) {
            ShapeTally tally = new ShapeTally(key("SELECT 1"));
            long[] nanos = random.doubles(calls, 4, 12)
                    .mapToLong(power -> (long) Math.pow(10, power))
                    .toArray();
            for (long time : nanos) {
                tally.add(new Ending(StatementRoute.DUCKDB, time, 1, false, false, null, null));
            }
            Arrays.sort(nanos);
            double exact = nanos[(99 * calls + 99) / 100 - 1] / 1e9;

            assertThat(tally.totals().p99Seconds()).isBetween(exact, 1.1 * exact);
        }
    }

    @Test
    void endlessShapesLeaveTheHeavyOnesAndTheNewest() {
        Activity activity = new Activity(null);
        activity.beginAnswered(key("SELECT heavy"), System.nanoTime() - 100_000_000_000L)
                .answered(1, false);
        for (int i = 0; i <= 5 * Activity.MOST_SHAPES; i++) {
            activity.begin(key("SELECT c" + i), false, () -> {}).answered(1, false);
        }

        assertThat(activity.running(USER)).isEmpty();
        assertThat(activity.shapes(USER))
                .hasSizeLessThanOrEqualTo(Activity.MOST_SHAPES)
                .extracting(totals -> totals.key().shape().text())
                .startsWith("SELECT heavy")
                .contains("SELECT c5000");
    }

    @Test
    void aStatementThatHasEndedIsNotCancelled() {
        AtomicInteger cancels = new AtomicInteger();
        RunningStatement statement = new Activity(null).begin(key("SELECT 1"), false, cancels::incrementAndGet);

        statement.answered(1, false);

        assertThat(statement.cancel()).isFalse();
        assertThat(cancels).hasValue(0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            the function LOG10                         | the function LOG10
            the column 'shop.名前', which is unknown    | the column 'shop.名前', which is unknown
            'it's (a) secret' as a date                | ? as a date
            a value that is out of range (cast of 'x') | a value that is out of range ?
            rounding -12.5e3 from JSON                 | rounding ? from JSON
            the date 2020-01-31                        | the date ?
            changing the case of ẞ                     | changing the case of ?
            """)
    void aRefusalKeepsItsNamesAndLosesItsValues(String construct, String expected) {
        assertThat(RefusalText.of(QueryException.notSupported(construct), key("SELECT 名前 FROM t")))
                .contains("support " + expected + ";");
    }
}
