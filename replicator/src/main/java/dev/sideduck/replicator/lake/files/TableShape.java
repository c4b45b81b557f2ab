package dev.sideduck.replicator.lake.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sideduck.mysql.schema.Column;
import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.StoredTable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;

/** The columns and the order of a stored table's rows in the lake. */
public final class TableShape {
    private static final String TEXT_SUFFIX = "__text";

    private final StoredTable table;
    private final List<String> orderBy;
    private final List<LakeColumn> columns;
    private final RowIdentity identity;

    public TableShape(StoredTable table, List<String> orderBy) {
        this(table, orderBy, List.of());
    }

    private TableShape(StoredTable table, List<String> orderBy, List<LakeColumn> texts) {
        this.table = table;
        this.orderBy = orderBy.stream()
                .filter(name -> table.schema().indexOf(name) >= 0)
                .toList();
        this.columns = Stream.concat(
                        table.schema().columns().stream().map(column -> LakeColumn.of(column, isText(column))),
                        texts.stream())
                .toList();
        this.identity = RowIdentity.of(table);
    }

    private boolean isText(Column column) {
        return table.datesAsText().contains(column.name());
    }

    /** Adds a text column for each date column that has one in the lake, or that passes the test for a zero date. */
    public TableShape withDateTexts(Schema inLake, Predicate<String> anyRowMeets) {
        List<LakeColumn> texts = new ArrayList<>();
        Set<String> taken = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        columns.forEach(column -> taken.add(column.name()));
        for (Column column : table.schema().columns()) {
            if (LakeColumn.isDate(column.type())) {
                String name = column.name() + TEXT_SUFFIX;
                while (!taken.add(name)) {
                    name += "_";
                }
                if (isText(column)
                        || inLake.asStruct().field(name) != null
                        || anyRowMeets.test(DuckSql.identifier(column.name()) + " = '-infinity'")) {
                    texts.add(LakeColumn.textOf(column, isText(column), name));
                }
            }
        }
        return new TableShape(table, orderBy, texts);
    }

    public StoredTable table() {
        return table;
    }

    List<LakeColumn> columns() {
        return columns;
    }

    public RowIdentity identity() {
        return identity;
    }

    /**
     * Differs where old and new files cannot be mixed, also after someone else has changed the lake's columns. A column
     * that the lake lacks does not count: unless the journal says otherwise, it is NULL in all older rows.
     */
    public String fingerprint(TableMetadata inLake, String duckDbVersion) {
        List<String> own = columns.stream()
                .limit(table.schema().columns().size())
                .filter(column -> isIn(column, inLake.schema()))
                .map(column -> column.value() + " " + field(column, inLake.schema()))
                .toList();
        String all = List.of(inLake.formatVersion(), own, orderBy, identity.fingerprint(duckDbVersion))
                .toString();
        return UUID.nameUUIDFromBytes(all.getBytes(UTF_8)).toString();
    }

    /** A field keeps its id for as long as it keeps its name and type. All are optional. */
    public Schema schema(Schema inLake, int lastColumnId) {
        AtomicInteger lastId = new AtomicInteger(lastColumnId);
        List<Types.NestedField> fields = new ArrayList<>();
        for (LakeColumn column : columns) {
            Types.NestedField old = inLake.asStruct().field(column.name());
            fields.add(
                    old != null
                                    && withIds(old.type(), new AtomicInteger())
                                            .equals(withIds(column.type(), new AtomicInteger()))
                            ? old.asOptional()
                            : Types.NestedField.optional(
                                    lastId.incrementAndGet(), column.name(), withIds(column.type(), lastId)));
        }
        return new Schema(fields);
    }

    private static Type withIds(Type type, AtomicInteger lastId) {
        return TypeUtil.assignFreshIds(type, lastId::incrementAndGet);
    }

    /** A SELECT of the stored rows that meet a condition, as they are to be written. */
    String select(String condition, SerialStore store) {
        return "SELECT " + list(column -> column.value() + " AS " + DuckSql.identifier(column.name()))
                + " FROM " + table.sqlName() + " t WHERE " + condition
                + (orderBy.isEmpty() || !store.canSort(table)
                        ? ""
                        : orderBy.stream()
                                .map(name -> "t." + DuckSql.identifier(name))
                                .collect(Collectors.joining(", ", " ORDER BY ", "")));
    }

    /** A relation of a data file's rows and their {@code file_row_number}. It finds columns by id, whoever wrote the file. */
    String read(Path file, Schema schema) {
        String fields = columns.stream()
                .filter(column -> isIn(column, schema))
                .map(column -> "%d: {name: '%s', type: '%s', default_value: NULL}"
                        .formatted(field(column, schema).fieldId(), inFile(column, schema), column.duckType()))
                .collect(Collectors.joining(", "));
        return "read_parquet(" + DuckSql.string(file.toString()) + ", schema = MAP {" + fields
                + "}, file_row_number = true, hive_partitioning = false)";
    }

    /** The column's name in {@link #read}. */
    static String inFile(LakeColumn column, Schema schema) {
        return "c" + field(column, schema).fieldId();
    }

    private static boolean isIn(LakeColumn column, Schema schema) {
        return schema.asStruct().field(column.name()) != null;
    }

    static Types.NestedField field(LakeColumn column, Schema schema) {
        return schema.asStruct().field(column.name());
    }

    String list(Function<LakeColumn, String> part) {
        return columns.stream().map(part).collect(Collectors.joining(", "));
    }
}
