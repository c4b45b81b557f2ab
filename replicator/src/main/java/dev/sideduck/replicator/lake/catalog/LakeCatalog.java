package dev.sideduck.replicator.lake.catalog;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.aws.s3.S3FileIOProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.BadRequestException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.SupportsPrefixOperations;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.RESTCatalog;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The catalog that the settings name. Safe for use by many threads. */
public final class LakeCatalog implements AutoCloseable {
    /** A JDBC catalog stores this with each table, so engines must use it too. */
    static final String NAME = "lake";

    private static final Logger log = LoggerFactory.getLogger(LakeCatalog.class);
    private static final String TIMEOUT_MILLIS = "30000";
    // A transaction over hundreds of tables takes its time.
    private static final String ANSWER_MILLIS = "180000";
    private static final int FAILURES_TO_GO_ONE_BY_ONE = 3;

    private final LakeSettings settings;
    private final Map<String, String> properties;
    private final Catalog catalog;
    // Guarded by this.
    private final Set<Namespace> namespaces = new HashSet<>();
    private final @Nullable FileIO storage;
    // Guarded by this.
    private boolean mayHaveTransactions = true;
    private int failedTransactions;

    /** Connects. Parts of uploads wait in {@code scratch}. */
    public LakeCatalog(LakeSettings settings, Path scratch) {
        this.settings = settings;
        properties = ObjectStorage.withDefaults(settings.properties());
        properties.putIfAbsent(S3FileIOProperties.STAGING_DIRECTORY, scratch.toString());
        properties.putIfAbsent(
                CatalogProperties.FILE_IO_IMPL,
                settings.location().startsWith("file:") ? FolderIO.class.getName() : S3FileIO.class.getName());
        if (settings.location().startsWith("file:")) {
            FolderIO.createRoot(settings.location());
        }
        String address = settings.catalog();
        catalog = address == null ? new FolderCatalog(settings.location()) : connect(address);
        storage = catalog instanceof JdbcCatalog ? openStorage() : null;
    }

    private FileIO openStorage() {
        return CatalogUtil.loadFileIO(properties.get(CatalogProperties.FILE_IO_IMPL), properties, null);
    }

    private Catalog connect(String address) {
        boolean isJdbc = address.startsWith("jdbc:");
        properties.put(CatalogProperties.URI, address);
        if (isJdbc) {
            properties.putIfAbsent(CatalogProperties.WAREHOUSE_LOCATION, settings.location());
            properties.putIfAbsent("jdbc.schema-version", "V1");
            // Iceberg would otherwise take a catalog in any other database of the server for its own.
            properties.putIfAbsent("jdbc.nullDatabaseMeansCurrent", "true");
            properties.putIfAbsent("jdbc.connectTimeout", TIMEOUT_MILLIS);
            properties.putIfAbsent("jdbc.socketTimeout", TIMEOUT_MILLIS);
        } else {
            properties.putIfAbsent("rest.client.connection-timeout-ms", TIMEOUT_MILLIS);
            properties.putIfAbsent("rest.client.socket-timeout-ms", ANSWER_MILLIS);
            // The next round is the retry.
            properties.putIfAbsent("rest.client.max-retries", "1");
            properties.putIfAbsent("rest-metrics-reporting-enabled", "false");
        }
        Catalog remote = isJdbc ? new JdbcCatalog() : new RESTCatalog();
        remote.initialize(properties.getOrDefault("catalog-name", NAME), properties);
        return remote;
    }

    /** Throws if the storage is down, which a JDBC catalog would take minutes of retries to tell. */
    public void requireStorage() {
        if (storage != null) {
            storage.newInputFile(settings.location() + "/sideduck-check").exists();
        }
    }

    public Optional<TableDraft> load(TableIdentifier name) {
        try {
            TableOperations operations = ((HasTableOperations) catalog.loadTable(name)).operations();
            TableMetadata current = operations.current();
            return Optional.of(new TableDraft(name, operations, current, current));
        } catch (NoSuchTableException | NoSuchNamespaceException none) {
            return Optional.empty();
        }
    }

    /** A table that nobody sees before its first commit. */
    public TableDraft create(TableIdentifier name, Schema schema, Map<String, String> tableProperties) {
        createNamespace(name.namespace());
        BaseTransaction creation = (BaseTransaction) catalog.buildTable(name, schema)
                .withLocation(FolderCatalog.location(settings.location(), name))
                .withProperties(tableProperties)
                .withProperty(TableProperties.FORMAT_VERSION, Integer.toString(settings.formatVersion()))
                .createTransaction();
        return new TableDraft(name, creation.underlyingOps(), null, creation.currentMetadata());
    }

    private synchronized void createNamespace(Namespace namespace) {
        if (catalog instanceof SupportsNamespaces named && !namespaces.contains(namespace)) {
            try {
                if (!named.namespaceExists(namespace)) {
                    named.createNamespace(namespace);
                }
            } catch (AlreadyExistsException byAnother) {
                log.debug("Another writer has created the namespace {}", namespace);
            }
            namespaces.add(namespace);
        }
    }

    public void commit(TableDraft draft) {
        draft.commit();
    }

    /** Commits changes to existing tables all or none. Returns false, having done nothing, if the catalog cannot. */
    public synchronized boolean commitTogether(List<TableDraft> drafts) {
        if (drafts.size() < 2 || !mayHaveTransactions || !(catalog instanceof RESTCatalog rest)) {
            return false;
        }
        if (failedTransactions == FAILURES_TO_GO_ONE_BY_ONE) {
            // One table that keeps failing must not hold up the others.
            failedTransactions--;
            return false;
        }
        failedTransactions++;
        try {
            rest.commitTransaction(
                    drafts.stream().map(TableDraft::asPartOfTransaction).toList());
            failedTransactions = 0;
            return true;
        } catch (UnsupportedOperationException | BadRequestException | ForbiddenException refused) {
            log.info("The catalog commits tables one by one: {}", settings.describe(refused));
            mayHaveTransactions = false;
            return false;
        }
    }

    /** Drops a table with its files, which not every catalog would delete. */
    public void drop(TableDraft table) {
        catalog.dropTable(table.name(), false);
        CatalogUtil.dropTableData(table.io(), table.metadata());
    }

    /** Reads from the catalog, and writes, reads, lists and deletes a file. Throws what goes wrong. */
    public void probe() throws IOException {
        if (catalog instanceof SupportsNamespaces named) {
            named.listNamespaces();
        }
        if (properties.containsKey("header.X-Iceberg-Access-Delegation")) {
            // The catalog then gives out credentials for each table, and there are none for the bucket.
            return;
        }
        try (FileIO io = openStorage()) {
            String location = settings.location() + "/sideduck-check-" + UUID.randomUUID();
            io.newOutputFile(location).createOrOverwrite().close();
            try {
                io.newInputFile(location).getLength();
                if (io instanceof SupportsPrefixOperations listing) {
                    listing.listPrefix(location).iterator().next();
                }
            } finally {
                io.deleteFile(location);
            }
        }
    }

    @Override
    public void close() {
        try (storage) {
            ((Closeable) catalog).close();
        } catch (IOException e) {
            log.debug("Closing the catalog failed: {}", settings.describe(e));
        }
    }
}
