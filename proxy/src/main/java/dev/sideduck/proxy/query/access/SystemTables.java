package dev.sideduck.proxy.query.access;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.proxy.auth.User;
import dev.sideduck.proxy.sql.Relation;
import dev.sideduck.replicator.Catalog;
import java.util.Optional;

/** The tables that describe the copy, such as those of information_schema. */
@FunctionalInterface
public interface SystemTables {
    /** The table of that name, as the query spells it, with only the rows that the user may see. */
    Optional<Relation> find(TableName name, Catalog catalog, User user);
}
