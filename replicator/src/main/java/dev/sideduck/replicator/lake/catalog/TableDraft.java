package dev.sideduck.replicator.lake.catalog;

import java.util.Map;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.TableCommit;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.jspecify.annotations.Nullable;

/**
 * Changes to one Iceberg table, which gather in memory. They are committed on top of the very version that they were
 * made for, or not at all, since positions in files mean nothing after someone else's commit.
 */
public final class TableDraft {
    /** The table property with the start of the name of each file that Sideduck writes for this table. */
    public static final String FILES = "sideduck.files";

    private final TableIdentifier name;
    private final TableOperations stored;
    private final @Nullable TableMetadata base;
    private TableMetadata metadata;

    TableDraft(TableIdentifier name, TableOperations stored, @Nullable TableMetadata base, TableMetadata metadata) {
        this.name = name;
        this.stored = stored;
        this.base = base;
        this.metadata = metadata;
    }

    public TableIdentifier name() {
        return name;
    }

    /** Whether the commit creates the table. */
    public boolean isNew() {
        return base == null;
    }

    /** With the changes so far. */
    public TableMetadata metadata() {
        return metadata;
    }

    public FileIO io() {
        return stored.io();
    }

    public void edit(UnaryOperator<TableMetadata.Builder> change) {
        metadata = change.apply(TableMetadata.buildFrom(metadata)).build();
    }

    /** A table whose commits only change this draft. */
    public Table table() {
        return new BaseTable(new Gathering(), name.toString());
    }

    /** The table as it is in the catalog. */
    public Table storedTable() {
        return new BaseTable(stored, name.toString());
    }

    public String filePrefix() {
        return metadata.property(FILES, "sideduck-");
    }

    /** A new place for a data or delete file. */
    public String newLocation(String extension) {
        return metadata.location() + "/data/" + filePrefix() + UUID.randomUUID() + extension;
    }

    void commit() {
        stored.commit(base, metadata);
    }

    TableCommit asPartOfTransaction() {
        return TableCommit.create(name, base, metadata);
    }

    private final class Gathering implements TableOperations {
        @Override
        public TableMetadata current() {
            return metadata;
        }

        @Override
        public TableMetadata refresh() {
            return metadata;
        }

        @Override
        public void commit(TableMetadata before, TableMetadata after) {
            metadata = after;
        }

        @Override
        public FileIO io() {
            return stored.io();
        }

        @Override
        public String metadataFileLocation(String file) {
            return metadata.location() + "/metadata/" + filePrefix() + file;
        }

        @Override
        public LocationProvider locationProvider() {
            return LocationProviders.locationsFor(metadata.location(), Map.of());
        }
    }
}
