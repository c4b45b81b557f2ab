package dev.sideduck.proxy.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sideduck.mysql.schema.NamedZones;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.proxy.TestSidecar;
import dev.sideduck.proxy.auth.User;
import dev.sideduck.proxy.config.Key;
import dev.sideduck.proxy.query.access.UserRelations;
import dev.sideduck.replicator.Catalog;
import dev.sideduck.replicator.ReplicaReader;
import dev.sideduck.replicator.StoredTable;
import dev.sideduck.testkit.Flavor;
import dev.sideduck.testkit.MySqlServer;
import dev.sideduck.testkit.Resources;
import java.sql.Connection;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** Generated queries of a filtered table get the answers of a MySQL that holds only the tenant's rows. */
class FilteredQueriesTest {
    private static final String FILTER = "id <> 3 AND (word = 'apple' OR i < 100)";

    @Test
    void generatedQueriesSeeOnlyTheTenantsRows() throws Exception {
        MySqlServer server = MySqlServer.shared();
        assumeTrue(server.flavor() == Flavor.MYSQL_9);
        String database = server.createDatabase("filtered");
        server.runScript(database, Resources.text(FilteredQueriesTest.class, "random/table.sql"));
        String users = "[{name: acme, password: a, tables: [{name: '*.t', where: \"" + FILTER + "\"}]}]";
        try (TestSidecar sidecar = new TestSidecar(server.sourceUrl(database), Map.of(Key.USERS, users));
                Connection mysql = server.connect(database, Oracle.DRIVER_SETTINGS);
                ReplicaReader reader = sidecar.sidecar().replica().openReader()) {
            server.executeIn(database, "SET sql_log_bin = 0", "DELETE FROM t WHERE (" + FILTER + ") IS NOT TRUE");
            Catalog whole = sidecar.sidecar().replica().latest().catalog();
            User acme = sidecar.config().users().find("acme").orElseThrow();
            TableName name = new TableName(database, "t");
            StoredTable part = ((Relation.Stored)
                            new UserRelations(whole, acme, (table, catalog, user) -> Optional.empty()).resolve(name))
                    .table();
            Oracle oracle = new Oracle(
                    mysql,
                    reader.connection(),
                    new Catalog(
                            whole.version(),
                            whole.source(),
                            whole.databases(),
                            new TreeMap<>(Map.of(name, part)),
                            whole.awaitingCopy(),
                            whole.views(),
                            whole.functions(),
                            whole.leftOut()),
                    NamedZones.UNKNOWN);

            RandomQueries run = new RandomQueries();
            LongStream.range(0, Integer.getInteger("sideduck.queries", 300)).forEach(seed -> run.run(oracle, seed));

            assertThat(String.join("\n", run.differences())).isEmpty();
            assertThat(run.shareAnswered()).isGreaterThan(0.95);
        }
    }
}
