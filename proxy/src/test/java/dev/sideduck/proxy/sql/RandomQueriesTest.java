package dev.sideduck.proxy.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.Resources;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Generated queries get MySQL's answer or a refusal. {@code -Dsideduck.seed=N} starts from another seed, and
 * {@code -Dsideduck.queries=N} runs so many. */
class RandomQueriesTest {
    private static final long FIRST_SEED = Long.getLong("sideduck.seed", 0);

    @Test
    void aFewHundredAgree() throws Exception {
        compare(Integer.getInteger("sideduck.queries", 500), oracle -> oracle);
    }

    @Test
    void aFewHundredAgreeWhenTablesAreLarge() throws Exception {
        compare(300, Oracle::asIfLarge);
    }

    @Test
    @Tag("soak")
    void fiftyThousandAgree() throws Exception {
        compare(50_000, oracle -> oracle);
    }

    private static void compare(int count, UnaryOperator<Oracle> setup) throws Exception {
        String table = Resources.text(RandomQueriesTest.class, "random/table.sql");
        try (CopiedDatabase database =
                new CopiedDatabase(name -> MySqlServer.shared().runScript(name, table))) {
            Oracle oracle = setup.apply(database.oracle());
            assumeFalse(oracle.settings().mariaDb(), "MariaDB breaks SQL's rules on some of these, so it is no oracle");
            RandomQueries run = new RandomQueries();
            LongStream.range(FIRST_SEED, FIRST_SEED + count).forEach(seed -> run.run(oracle, seed));
            System.out.println(run.summary());
            assertThat(String.join("\n", run.differences())).isEmpty();

            if (!oracle.settings().isOlderOrMariaDb()) {
                assertThat(run.shareAnswered()).isGreaterThan(0.95);
            }
        }
    }
}
