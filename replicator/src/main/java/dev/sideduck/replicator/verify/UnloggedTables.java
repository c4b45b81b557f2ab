package dev.sideduck.replicator.verify;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.apply.WriterCommand;
import dev.sideduck.replicator.inspect.SchemaInspector;
import dev.sideduck.replicator.source.BinlogStatus;
import dev.sideduck.replicator.verify.TableResult.Outcome;
import java.io.IOException;
import java.sql.SQLException;
import java.util.Set;
import java.util.TreeSet;

/** Finds the selected tables that were created outside the binlog, and so are missing from the copy. */
record UnloggedTables(Verification run, Replication replication, SourcePool pool) {
    /** A table that logged statements create and drop meanwhile looks the same, but not each time. */
    private static final int ROUNDS = 3;

    Set<TableName> find() throws SQLException, IOException, InterruptedException {
        BinlogStatus source = pool.line(0).status();
        SchemaInspector inspector = new SchemaInspector(source.connection(), source.server());
        Set<TableName> suspects = new TreeSet<>();
        Set<String> databases = inspector.databases().keySet();
        for (String database : replication.call(run, pool.link(), null, new WriterCommand.SelectDatabases(databases))) {
            suspects.addAll(inspector.tables(database).keySet());
        }
        for (int round = 0; round < ROUNDS && !suspects.isEmpty(); round++) {
            Set<TableName> unknown = replication.call(
                    run, pool.link(), source.end(), new WriterCommand.FindUnheardOf(Set.copyOf(suspects)));
            suspects.clear();
            for (TableName name : unknown) {
                if (inspector.accessAfterStatement(name).refusal().isEmpty()
                        && !inspector.read(Set.of(name)).isEmpty()) {
                    suspects.add(name);
                }
            }
        }
        return suspects;
    }

    TableResult settle(TableName name) throws InterruptedException {
        if (!run.request().repair()) {
            return TableResult.whole(
                    name, Outcome.DIFFERENT, "It needs a first copy, as it was created outside the binlog.");
        }
        replication.call(run, pool.link(), null, new WriterCommand.CopyUnheardOf(name));
        replication.awaitFresh(run, name);
        return TableResult.whole(name, Outcome.REPAIRED, "It was copied, as it was created outside the binlog.");
    }
}
