package dev.sideduck.proxy.metadata;

import static dev.sideduck.mysql.schema.TableName.quote;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.mysql.schema.View;
import dev.sideduck.proxy.result.Listing;
import dev.sideduck.proxy.session.SessionState;
import dev.sideduck.proxy.sql.OutputColumn;
import dev.sideduck.proxy.sql.Relation;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.replicator.StoredTable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The answers to the SHOW statements about databases and tables. Most pick columns of information_schema. */
public final class SchemaListings {
    private final VisibleSchema visible;
    private final SchemaRows rows;

    SchemaListings(VisibleSchema visible) {
        this.visible = visible;
        this.rows = new SchemaRows(visible);
    }

    public Listing databases() {
        return pick("SCHEMATA", "Database=SCHEMA_NAME");
    }

    public Listing tables(String database, boolean withType) {
        Listing tables = pick("TABLES", tablesIn(database), withType ? "TABLE_NAME Table_type" : "TABLE_NAME");
        List<OutputColumn> columns = new ArrayList<>(tables.columns());
        columns.set(0, new OutputColumn("Tables_in_" + database, columns.get(0).type(), false, null));
        return new Listing(columns, tables.rows());
    }

    public Listing tableStatus(String database) {
        return pick("TABLES", tablesIn(database), """
                Name=TABLE_NAME Engine Version Row_format Rows=TABLE_ROWS Avg_row_length Data_length Max_data_length
                Index_length Data_free Auto_increment Create_time Update_time Check_time Collation=TABLE_COLLATION
                Checksum Create_options Comment=TABLE_COMMENT""");
    }

    public Listing columns(TableName table, boolean full) {
        String labels = "Field=COLUMN_NAME Type=COLUMN_TYPE " + (full ? "Collation=COLLATION_NAME " : "")
                + "Null=IS_NULLABLE Key=COLUMN_KEY Default=COLUMN_DEFAULT Extra"
                + (full ? " Privileges Comment=COLUMN_COMMENT" : "");
        return pick("COLUMNS", rows.columns(visible.schemaOf(table)), labels);
    }

    /** The visible columns of a table, as a query of them would have them. */
    public List<OutputColumn> fields(TableName name) {
        TableSchema table = visible.schemaOf(name);
        return table.columns().stream()
                .filter(column -> !column.invisible())
                .map(column -> new OutputColumn(
                        column.name(),
                        column.type(),
                        column.nullable(),
                        new OutputColumn.Origin(table.name(), name.table(), column.name())))
                .toList();
    }

    public Listing indexes(TableName table) {
        return pick(
                "STATISTICS",
                new KeyRows(visible).statistics(visible.schemaOf(table)).toList(),
                """
                Table=TABLE_NAME Non_unique Key_name=INDEX_NAME Seq_in_index Column_name Collation Cardinality Sub_part
                Packed Null=NULLABLE Index_type Comment Index_comment Visible=IS_VISIBLE Expression""");
    }

    public Listing collations() {
        return pick("COLLATIONS", """
                Collation=COLLATION_NAME Charset=CHARACTER_SET_NAME Id Default=IS_DEFAULT Compiled=IS_COMPILED Sortlen
                Pad_attribute""");
    }

    public Listing characterSets() {
        Listing sets = pick("CHARACTER_SETS", "CHARACTER_SET_NAME DESCRIPTION DEFAULT_COLLATE_NAME MAXLEN");
        return Listing.of("Charset, Description, Default collation, #Maxlen", sets.rows());
    }

    public Listing engines() {
        return pick("ENGINES", "Engine Support Comment Transactions XA Savepoints");
    }

    public Listing grants() {
        String account = quote(visible.user().name()) + "@`%`";
        Stream<String> objects = visible.user().readsEverything()
                ? Stream.of("SELECT ON *.*")
                : Stream.concat(
                        Stream.of("USAGE ON *.*"),
                        visible.names(name -> !name.database().equals(SessionState.INFORMATION_SCHEMA))
                                .map(name -> "SELECT ON " + name.quoted()));
        return new Listing(
                List.of(Listing.column("Grants for " + visible.user().name() + "@%", Listing.TEXT)),
                objects.map(object -> Listing.row("GRANT " + object + " TO " + account))
                        .toList());
    }

    public Listing createDatabase(String name, boolean ifNotExists) {
        Collation collation = visible.databases().getOrDefault(name, Listing.SYSTEM_COLLATION);
        String sql = "CREATE DATABASE " + (ifNotExists ? "/*!32312 IF NOT EXISTS*/ " : "") + quote(name)
                + " /*!40100 DEFAULT CHARACTER SET " + collation.charset()
                + (CreateTable.isImplied(collation, visible.catalog().source()) ? "" : " COLLATE " + collation.name())
                + " */";
        return Listing.of("Database, Create Database", List.of(Listing.row(name, sql)));
    }

    public Listing createStatement(TableName name, @Nullable String defaultDatabase) {
        if (visible.resolve(name) instanceof Relation.Defined defined) {
            return createView(defined.view(), defaultDatabase);
        }
        TableSchema table = visible.schemaOf(name);
        CreateTable create = new CreateTable(
                table,
                new KeyRows(visible).foreignKeys(table).toList(),
                visible.catalog().source());
        boolean temporary = visible.resolve(name) instanceof Relation.Stored stored
                && stored.table().storedName().database().equals(StoredTable.TEMPORARY);
        String sql = temporary ? create.sql().replaceFirst("CREATE", "CREATE TEMPORARY") : create.sql();
        return Listing.of(
                "Table, Create Table", List.of(Listing.row(table.name().table(), sql)));
    }

    private static Listing createView(View view, @Nullable String database) {
        Collation collation = view.connectionCollation();
        String sql = new CreateView(view).sql(view.name().database().equals(database));
        return Listing.of(
                "View, Create View, character_set_client, collation_connection",
                List.of(Listing.row(view.name().table(), sql, collation.charset(), collation.name())));
    }

    private List<List<Value>> tablesIn(String database) {
        return rows.of("TABLES", name -> name.database().equals(database));
    }

    private Listing pick(String table, String labels) {
        return pick(table, rows.of(table, name -> true), labels);
    }

    /** Each label is followed by {@code =} and its column, unless they differ only in case. */
    private Listing pick(String table, List<List<Value>> wholeRows, String labels) {
        TableSchema schema = SystemColumns.find(table, visible.catalog()).orElseThrow();
        List<OutputColumn> columns = new ArrayList<>();
        List<Integer> positions = new ArrayList<>();
        for (String label : labels.split("\\s+", -1)) {
            int position = schema.indexOf(label.substring(label.indexOf('=') + 1));
            positions.add(position);
            columns.add(Listing.column(
                    label.replaceFirst("=.*", ""),
                    schema.columns().get(position).type()));
        }
        return new Listing(
                columns,
                wholeRows.stream()
                        .map(row -> positions.stream().map(row::get).toList())
                        .toList());
    }
}
