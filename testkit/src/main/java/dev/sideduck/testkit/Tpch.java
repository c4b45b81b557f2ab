package dev.sideduck.testkit;

import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.StringJoiner;

/** The TPC-H tables and the 22 queries, from Trino's generator. */
public final class Tpch {
    public static final int QUERIES = 22;

    private static final int STATEMENT_CHARACTERS = 1 << 20;

    /** The foreign-key and date columns, which the specification allows an index on. */
    private static final List<String> INDEXES = List.of(
            "ALTER TABLE nation ADD KEY (n_regionkey)",
            "ALTER TABLE supplier ADD KEY (s_nationkey)",
            "ALTER TABLE customer ADD KEY (c_nationkey)",
            "ALTER TABLE partsupp ADD KEY (ps_suppkey)",
            "ALTER TABLE orders ADD KEY (o_custkey), ADD KEY (o_orderdate)",
            "ALTER TABLE lineitem ADD KEY (l_partkey, l_suppkey), ADD KEY (l_suppkey), ADD KEY (l_shipdate)");

    private Tpch() {}

    public static List<String> tables() {
        return TpchTable.getTables().stream().map(TpchTable::getTableName).toList();
    }

    /** Fills an empty database. At scale 0.01 (60,000 line items) it takes seconds and all queries find rows. */
    public static void load(MySqlServer server, String database, double scale) {
        server.runScript(database, Resources.text(Tpch.class, "tpch-schema.sql"));
        try (Connection connection = server.connect(database)) {
            for (TpchTable<?> table : TpchTable.getTables()) {
                fill(connection, table, scale);
            }
            INDEXES.forEach(sql -> RunSql.execute(connection, sql));
            RunSql.execute(connection, "ANALYZE TABLE " + String.join(", ", tables()));
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void fill(Connection connection, TpchTable<?> table, double scale) {
        // At tiny scales the generator repeats some keys of partsupp.
        String insert = "INSERT IGNORE INTO " + table.getTableName() + " VALUES ";
        var entities = table.createGenerator(scale, 1, 1).iterator();
        while (entities.hasNext()) {
            StringJoiner statement = new StringJoiner(",", insert, "");
            while (entities.hasNext() && statement.length() < STATEMENT_CHARACTERS) {
                statement.add(tuple(entities.next()));
            }
            RunSql.execute(connection, statement.toString());
        }
    }

    /** Each field of a generated line ends in a bar, and none holds a quote or a backslash. */
    private static String tuple(TpchEntity entity) {
        String line = entity.toLine();
        return "('" + line.substring(0, line.length() - 1).replace("|", "','") + "')";
    }

    /** Query 1 to 22 as one statement that MySQL 8 and DuckDB both accept. */
    public static String query(int number) {
        return Resources.text(TpchTable.class, "queries/q" + number + ".sql")
                .replaceAll("(?m)^--.*\n", "")
                .replaceAll("(?i)decimal '([0-9.]+)'", "$1")
                .replaceAll("(?s)CREATE OR REPLACE VIEW (\\w+) AS(.*?);", "WITH $1 AS ($2)")
                .replace(";", "")
                .strip();
    }
}
