package dev.sideduck.proxy.sql;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.StoredFunction;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.Catalog;
import dev.sideduck.replicator.ddl.ShownDefinitions;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The tables that one user may read. */
@FunctionalInterface
public interface Relations {
    /**
     * Looks up a name as the query spells it, with the default database filled in. The tables that a view reads are
     * looked up here too. Throws a {@code QueryException} if the table is unknown, denied or not yet copied.
     */
    Relation resolve(TableName name);

    /** Empty if there is no such stored function, or the user may not call it. The tables that it reads are resolved. */
    default Optional<StoredFunction> function(TableName name) {
        return Optional.empty();
    }

    /** Null where there is no source to ask about types. */
    default @Nullable Catalog catalog() {
        return null;
    }

    /** A data type as the source reads it in a database, whose collation its text has unless it names another. */
    default ColumnType type(String written, String database) {
        Catalog catalog = catalog();
        return type(
                written,
                catalog == null ? Collation.BINARY : catalog.databases().getOrDefault(database, Collation.BINARY));
    }

    default ColumnType type(String written, Collation inherited) {
        return Optional.ofNullable(catalog())
                .map(Catalog::source)
                .flatMap(source -> new ShownDefinitions(source).type(written, inherited))
                .orElseThrow(() -> QueryException.notSupported("the type " + written));
    }

    default Statistics statistics() {
        return Statistics.NONE;
    }

    /** The same but for the tables, which are those that {@code tables} finds. */
    default Relations resolvedBy(Relations tables) {
        Relations rest = this;
        return new Relations() {
            @Override
            public Relation resolve(TableName name) {
                return tables.resolve(name);
            }

            @Override
            public Optional<StoredFunction> function(TableName name) {
                return rest.function(name);
            }

            @Override
            public @Nullable Catalog catalog() {
                return rest.catalog();
            }

            @Override
            public Statistics statistics() {
                return rest.statistics();
            }
        };
    }
}
