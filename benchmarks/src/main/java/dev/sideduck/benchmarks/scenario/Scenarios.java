package dev.sideduck.benchmarks.scenario;

import dev.sideduck.benchmarks.data.Backlog;
import dev.sideduck.benchmarks.data.Shape;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Every scenario by name, with its size and its target. */
public final class Scenarios {
    private Scenarios() {}

    public static Map<String, Scenario> at(Size size) {
        long rows = size.of(5_000_000);
        long fewer = size.of(1_000_000);
        Map<String, Scenario> all = new LinkedHashMap<>();
        all.put("copy", FirstCopy.of("a narrow table", Shape.NARROW, rows));
        all.put("copy-wide", FirstCopy.of("a wide table with text and JSON", Shape.WIDE, fewer));
        all.put(
                "copy-tpch",
                new FirstCopy(
                        "TPC-H", FirstCopy.SCAN, FirstCopy.SHARE_OF_SCAN, source -> Analytics.load(source, size)));
        all.put(
                "copy-tables",
                new FirstCopy(
                        size.of(2000) + " tables",
                        Names.DEBEZIUM,
                        2,
                        source -> FirstCopy.loadSmallTables(source, size.of(2000))));
        all.put("copy-keyless", FirstCopy.of("a table without a key", Shape.KEYLESS, rows));
        all.put("copy-string-key", FirstCopy.of("a table with a string key", Shape.STRING_KEYED, 2 * fewer));
        all.put("inserts", new CatchUp("bulk inserts", 10, Backlog.inserts(rows)));
        all.put("updates", new CatchUp("bulk updates", 10, Backlog.updates(Shape.NARROW, rows)));
        all.put(
                "updates-json",
                new CatchUp(
                        "bulk updates, text in several scripts and JSON",
                        10,
                        Backlog.updates(Shape.DOCUMENTS, 2 * fewer)));
        all.put("deletes", new CatchUp("bulk deletes", 10, Backlog.deletes(rows)));
        all.put(
                "oltp",
                new CatchUp("small transactions", 5, new Backlog.Oltp(8, (int) size.of(250_000), size.of(250_000))));
        all.put(
                "oltp-tables",
                new CatchUp(
                        "small transactions over 100 tables",
                        5,
                        new Backlog.Oltp(100, (int) size.of(20_000), size.of(250_000))));
        all.put("updates-keyless", new CatchUp("bulk updates, no key", 1, Backlog.updates(Shape.KEYLESS, fewer)));
        all.put(
                "updates-string-key",
                new CatchUp("bulk updates, string key", 1, Backlog.updates(Shape.STRING_KEYED, fewer)));
        all.put(
                "updates-minimal",
                new CatchUp(
                        "bulk updates, MINIMAL images",
                        1,
                        Backlog.updates(Shape.NARROW, fewer),
                        CatchUp.MINIMAL_IMAGES));
        all.put(
                "updates-history",
                new CatchUp("bulk updates, with history", 1, Backlog.updates(Shape.NARROW, fewer), List.of(), true));
        // With this option MySQL 9 leaves cascades out of the binlog, as earlier versions do.
        all.put(
                "cascades",
                new CatchUp("cascading deletes", 1, new Backlog.Cascades(fewer), "--innodb-native-foreign-keys=ON"));
        all.put("upkeep", Upkeep::run);
        all.put("freshness", (plan, report) -> new CommitToVisible(plan, report).againstDebezium());
        all.put("results", Results::run);
        all.put("cached", CachedQuery::run);
        all.put("metadata", SchemaBrowsing::run);
        all.put("verify", new Verify("a narrow table", Shape.NARROW, rows));
        all.put("verify-wide", new Verify("a wide table with text and JSON", Shape.WIDE, fewer));
        all.put("verify-string-key", new Verify("a table with a string key", Shape.STRING_KEYED, 2 * fewer));
        all.put("busy", new BusySchema(100, 300, 15, 10, true));
        all.put("busy-tables", new BusySchema(1000, 300, 30, 20, false));
        all.put("busy-rate", new BusySchema(100, 3000, 50, 20, false));
        all.put("saas", SaasQueries::run);
        all.put("sweep", Sweep::run);
        all.put("tpch", Analytics::run);
        all.put("lake", new LakeLoad(rows, true));
        all.put("lake-scan", LakeScan::run);
        all.put("memory", Footprint::run);
        all.put("soak", Soak::run);
        all.put("freshness-large", (plan, report) -> new CommitToVisible(plan, report).againstSmallerTable());
        all.put("lake-large", new LakeLoad(10 * rows, false));
        return all;
    }
}
