package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.StoredFunction;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.mysql.schema.View;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** What is known of the source's schemas at one place in the binlog. */
public interface TrackedSchemas {
    /** Whether a table of this name matters, be it there now or not. */
    boolean follows(TableName name);

    /** The followed tables that exist, also those whose definition is not known just now. */
    Set<TableName> tables();

    Optional<TableSchema> schema(TableName name);

    Optional<Collation> databaseCollation(String database);

    Map<TableName, View> views();

    /** The tables and views that exist but are not replicated, with the reasons. */
    Map<TableName, String> leftOut();

    Map<TableName, StoredFunction> functions();
}
