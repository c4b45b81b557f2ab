package dev.sideduck.benchmarks.scenario;

import static dev.sideduck.benchmarks.scenario.Names.MYSQL;
import static dev.sideduck.benchmarks.scenario.Names.SIDEDUCK;

import dev.sideduck.benchmarks.data.DuckDbCopy;
import dev.sideduck.benchmarks.data.Source;
import dev.sideduck.benchmarks.data.Trickle;
import dev.sideduck.benchmarks.report.Report;
import dev.sideduck.benchmarks.report.Section;
import dev.sideduck.benchmarks.report.Unit;
import dev.sideduck.benchmarks.report.Usage;
import dev.sideduck.testkit.RunSql;
import dev.sideduck.testkit.SameAnswers;
import dev.sideduck.testkit.ScratchDirectory;
import dev.sideduck.testkit.Tpch;
import java.sql.Connection;
import java.util.Random;

/** The 22 TPC-H queries through Connector/J, in MySQL's dialect and default collation, with the cache off. */
record Analytics(RunOptions plan, Section means, Section queries) {
    private static final String DUCKDB = "DuckDB embedded";
    private static final String BUSY = "Sideduck beside 1,000 transactions/s";

    static void load(Source source, Size size) {
        Tpch.load(source.server(), Source.DATABASE, size.scale());
    }

    static void run(RunOptions plan, Report report) throws Exception {
        try (Source source = new Source();
                SidecarDriver sidecar = plan.sidecar(source).withoutCache()) {
            load(source, plan.size());
            source.settle();
            String title = "TPC-H at scale " + Report.number(plan.size().scale());
            Section means = report.section(title + ", geometric mean");
            Analytics analytics = new Analytics(plan, means, report.section(title + ", each query"));
            try (Connection ours = sidecar.start().connect()) {
                analytics.measure(source, sidecar, ours);
            }
            means.compare(SIDEDUCK, MYSQL, 20);
            means.compare(SIDEDUCK, DUCKDB, 1 / 1.25);
            means.compare(BUSY, SIDEDUCK, 1 / 1.5);
        }
    }

    private void measure(Source source, SidecarDriver sidecar, Connection ours) throws Exception {
        // The check is also the warm-up of MySQL.
        for (int number = 1; number <= Tpch.QUERIES; number++) {
            if (plan.baselines()) {
                new SameAnswers(source.connection(), ours).assertSameRows(Tpch.query(number));
            } else {
                RunSql.rows(ours, Tpch.query(number));
            }
        }
        warmUp(ours);
        long pid = sidecar.process().process().pid();
        time(SIDEDUCK, ours, pid);
        if (plan.baselines()) {
            time(MYSQL, source.connection(), source.pid());
            duckDb(source);
        }
        long orders = plan.size().of(1_500_000);
        try (Trickle trickle = new Trickle(source, 1000, (connection, random) -> update(connection, random, orders))) {
            time(BUSY, ours, pid);
            means.add("Rate written", Unit.TRANSACTIONS_PER_SECOND, trickle.finish());
        }
        sidecar.assertExact();
    }

    /** Gives the JVM time to compile the path of a query. */
    private void warmUp(Connection ours) {
        long end = System.nanoTime() + plan.size().window().toNanos();
        for (int done = 0; System.nanoTime() < end; done++) {
            RunSql.rows(ours, Tpch.query(1 + done % Tpch.QUERIES));
        }
    }

    private void duckDb(Source source) throws Exception {
        try (ScratchDirectory directory = new ScratchDirectory("duckdb")) {
            DuckDbCopy.create(source, directory.resolve("tpch.duckdb"));
            try (Connection duckdb = DuckDbCopy.open(directory.resolve("tpch.duckdb"))) {
                for (int number = 1; number <= Tpch.QUERIES; number++) {
                    RunSql.rows(duckdb, Tpch.query(number));
                }
                time(DUCKDB, duckdb, ProcessHandle.current().pid());
            }
        }
    }

    private void time(String name, Connection connection, long pid) throws Exception {
        for (int run = 0; run < plan.runs(); run++) {
            Usage before = Usage.of(pid);
            double logarithms = 0;
            for (int number = 1; number <= Tpch.QUERIES; number++) {
                String sql = Tpch.query(number);
                double millis = 1000 * Stopwatch.seconds(() -> RunSql.rows(connection, sql));
                queries.add("Q" + number + ", " + name, Unit.MILLISECONDS, millis);
                logarithms += Math.log(millis);
            }
            means.add(
                    name,
                    Unit.MILLISECONDS,
                    Math.exp(logarithms / Tpch.QUERIES),
                    Usage.of(pid).since(before));
        }
    }

    /** Changes a random order or line item. TPC-H uses the first 8 of every 32 order keys. */
    private static void update(Connection connection, Random random, long orders) {
        long index = random.nextLong(1, orders + 1);
        long key = index / 8 * 32 + index % 8;
        String text = "'" + random.nextInt() + "'";
        RunSql.execute(
                connection,
                random.nextBoolean()
                        ? "UPDATE orders SET o_clerk = " + text + " WHERE o_orderkey = " + key
                        : "UPDATE lineitem SET l_comment = " + text + " WHERE l_linenumber = 1 AND l_orderkey = "
                                + key);
    }
}
