package dev.sideduck.replicator.lake.catalog;

import java.util.List;
import java.util.regex.Pattern;
import org.apache.iceberg.BaseMetastoreCatalog;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/** A folder for each namespace, and in it one for each table. */
final class FolderCatalog extends BaseMetastoreCatalog {
    private final String root;

    FolderCatalog(String root) {
        this.root = root;
    }

    /** Where a table's files are, under any catalog. Characters that paths treat specially are written as MySQL does. */
    static String location(String root, TableIdentifier table) {
        return root + "/" + escape(table.namespace().level(0)) + "/" + escape(table.name());
    }

    private static String escape(String name) {
        // A JVM that starts without a locale can only open files with ASCII names.
        return Pattern.compile("[^\\w-]")
                .matcher(name)
                .replaceAll(odd -> "@%04x".formatted(odd.group().codePointAt(0)));
    }

    @Override
    protected FolderOperations newTableOps(TableIdentifier table) {
        return new FolderOperations(defaultWarehouseLocation(table));
    }

    @Override
    protected String defaultWarehouseLocation(TableIdentifier table) {
        return location(root, table);
    }

    @Override
    public String name() {
        return LakeCatalog.NAME;
    }

    @Override
    public boolean dropTable(TableIdentifier table, boolean purge) {
        FolderOperations operations = newTableOps(table);
        TableMetadata last = operations.current();
        operations.drop();
        if (purge && last != null) {
            CatalogUtil.dropTableData(operations.io(), last);
        }
        return last != null;
    }

    @Override
    public List<TableIdentifier> listTables(Namespace namespace) {
        throw new UnsupportedOperationException("Sideduck finds its tables by name");
    }

    @Override
    public void renameTable(TableIdentifier from, TableIdentifier to) {
        throw new UnsupportedOperationException("A table's files name its folder");
    }
}
