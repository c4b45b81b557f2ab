package dev.sideduck.proxy.metadata;

import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.proxy.auth.User;
import dev.sideduck.proxy.query.access.SystemTables;
import dev.sideduck.proxy.result.Listing;
import dev.sideduck.proxy.session.SessionState;
import dev.sideduck.proxy.sql.OutputColumn;
import dev.sideduck.proxy.sql.Relation;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.replicator.Catalog;
import dev.sideduck.replicator.service.Replica;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The tables of information_schema, each with only what its reader may see. Safe for use by many threads. */
public final class InformationSchema implements SystemTables {
    /** The extra column of a lent table, which counts from 0. */
    public static final String ROW_NUMBER = "sideduck_row";

    private final Replica replica;
    private final Map<TableName, Loan> loans = new ConcurrentHashMap<>();

    /** A listing that one user's queries can read as a table until it is closed. */
    public final class Loan implements AutoCloseable {
        private final TableName name = new TableName(SessionState.INFORMATION_SCHEMA, "show_" + UUID.randomUUID());
        private final Listing listing;
        private final User user;

        private Loan(Listing listing, User user) {
            this.listing = listing;
            this.user = user;
        }

        public TableName name() {
            return name;
        }

        private Relation relation() {
            List<Column> columns = new ArrayList<>();
            for (OutputColumn column : listing.columns()) {
                ColumnType type = Objects.requireNonNull(column.type());
                columns.add(SystemColumns.column(column.label(), type, true));
            }
            columns.add(SystemColumns.column(ROW_NUMBER, Listing.NUMBER, false));
            List<List<Value>> rows = new ArrayList<>();
            for (List<Value> row : listing.rows()) {
                List<Value> numbered = new ArrayList<>(row);
                numbered.add(Value.of(rows.size()));
                rows.add(numbered);
            }
            return new Relation.Virtual(SystemColumns.table(name, columns), conditions -> rows);
        }

        @Override
        public void close() {
            loans.remove(name);
        }
    }

    public InformationSchema(Replica replica) {
        this.replica = replica;
    }

    @Override
    public Optional<Relation> find(TableName name, Catalog catalog, User user) {
        if (!name.database().equalsIgnoreCase(SessionState.INFORMATION_SCHEMA)) {
            return Optional.empty();
        }
        Loan loan = loans.get(name);
        if (loan != null && loan.user.equals(user)) {
            return Optional.of(loan.relation());
        }
        return SystemColumns.find(name.table(), catalog).map(schema -> virtual(schema, visible(catalog, user)));
    }

    public SchemaListings listings(Catalog catalog, User user) {
        return new SchemaListings(visible(catalog, user));
    }

    /** For a statement about one table, which {@code tables} may hold. */
    public SchemaListings listings(Catalog catalog, User user, SystemTables tables) {
        return new SchemaListings(new VisibleSchema(replica, catalog, user, tables));
    }

    public Loan lend(Listing listing, User user) {
        Loan loan = new Loan(listing, user);
        loans.put(loan.name, loan);
        return loan;
    }

    private VisibleSchema visible(Catalog catalog, User user) {
        return new VisibleSchema(replica, catalog, user, this);
    }

    private static Relation virtual(TableSchema schema, VisibleSchema visible) {
        return new Relation.Virtual(schema, conditions -> {
            String database = conditions.getOrDefault("TABLE_SCHEMA", conditions.get("CONSTRAINT_SCHEMA"));
            String table = conditions.get("TABLE_NAME");
            return new SchemaRows(visible)
                    .of(
                            schema.name().table(),
                            name -> mayEqual(database, name.database()) && mayEqual(table, name.table()));
        });
    }

    private static boolean mayEqual(@Nullable String wanted, String name) {
        return wanted == null || wanted.stripTrailing().equalsIgnoreCase(name);
    }
}
