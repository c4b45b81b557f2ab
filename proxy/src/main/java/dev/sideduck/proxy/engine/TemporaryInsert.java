package dev.sideduck.proxy.engine;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ColumnDefault;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.Index;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.mysql.syntax.SqlMode;
import dev.sideduck.mysql.syntax.Tokens;
import dev.sideduck.proxy.session.SessionState;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.parse.Node;
import dev.sideduck.proxy.sql.parse.Query;
import dev.sideduck.proxy.sql.parse.QueryParser;
import dev.sideduck.proxy.statement.TableCommand;
import dev.sideduck.proxy.statement.TableCommand.OnDuplicate;
import dev.sideduck.proxy.temporary.AutoIncrement;
import dev.sideduck.proxy.temporary.TemporaryRows;
import dev.sideduck.proxy.temporary.TemporaryTables;
import java.nio.charset.StandardCharsets;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;

/** One INSERT or REPLACE. The new rows go after the old ones, and then the unique keys decide which of them stay. */
record TemporaryInsert(
        SessionState session, TemporaryQueries queries, TemporaryTables.Table table, TableCommand.Insert insert) {
    static final Node NULL = new Node.Literal(Value.NULL, null);

    private static final String NUMBERED = TemporaryQueries.NUMBERED.quoted();
    private static final String POSITION = TemporaryRows.POSITION;

    Outcome.Done run() {
        TemporaryRows before = table.rows();
        AutoIncrement.Run numbers = numbers();
        TemporaryRows all = queries.append(before, new Query.Stored(targets(), insert.query(), rows()), batch -> {
            if (numbers != null) {
                numbers.fill(batch);
            }
            checkNulls(batch);
        });
        long added = all.count() - before.count();
        List<Duplicate> duplicates = added == 0 ? List.of() : duplicates(all);
        boolean generated = numbers != null && numbers.hasGenerated();
        long affected = added;
        if (duplicates.isEmpty()) {
            table.rows(all.isFragmented() ? queries.rewrite(all, NUMBERED) : all);
            if (numbers != null) {
                numbers.end(insert.query() != null && table.isTransactional());
            }
        } else if (insert.onDuplicate() == OnDuplicate.FAIL) {
            throw fail(all, duplicates);
        } else if (insert.onDuplicate() == OnDuplicate.REPLACE) {
            TemporaryRows kept = queries.rewrite(all, surviving(duplicates, " DESC"));
            affected += all.count() - kept.count() - repeats(all);
            table.rows(kept);
        } else if (duplicates.size() > 1 || generated) {
            // Whether a row is ignored would depend on whether earlier ones were.
            throw QueryException.notSupported(
                    "ignoring duplicates under two keys at once, or among generated values, in a temporary table");
        } else {
            table.rows(queries.rewrite(all, surviving(duplicates, "")));
            affected = table.rows().count() - before.count();
        }
        if (numbers != null && generated) {
            session.lastInsertId(numbers.insertId());
        }
        return new Outcome.Done(affected, numbers == null || affected == 0 ? 0 : numbers.insertId());
    }

    private TableSchema schema() {
        return table.rows().schema();
    }

    private AutoIncrement.@Nullable Run numbers() {
        AutoIncrement counter = table.autoIncrement();
        if (counter != null
                && !session.variables().text("auto_increment_increment").equals("1")) {
            throw QueryException.notSupported(
                    "AUTO_INCREMENT in a temporary table while auto_increment_increment is not 1");
        }
        return counter == null
                ? null
                : counter.begin(session.settings().sqlMode().has("NO_AUTO_VALUE_ON_ZERO"));
    }

    private List<String> columns() {
        if (insert.columns() != null) {
            return insert.columns();
        }
        boolean allDefaults = insert.query() == null && insert.rows().get(0).isEmpty();
        return schema().columns().stream()
                .filter(column -> !allDefaults && !column.invisible())
                .map(Column::name)
                .toList();
    }

    private List<Query.Target> targets() {
        int[] positions = new int[schema().columns().size()];
        Arrays.fill(positions, -1);
        int position = 0;
        for (String name : columns()) {
            int index = schema().indexOf(name);
            if (index < 0) {
                throw new QueryException(ErrorCode.UNKNOWN_COLUMN, "Unknown column '" + name + "' in 'field list'");
            } else if (positions[index] >= 0) {
                throw new QueryException(ErrorCode.REPEATED_COLUMN, "Column '" + name + "' specified twice");
            }
            positions[index] = position++;
        }
        List<Query.Target> targets = new ArrayList<>();
        for (Column column : schema().columns()) {
            boolean replacesNull = forgivesNull() && !column.nullable() && !column.autoIncrement();
            targets.add(new Query.Target(
                    column,
                    positions[targets.size()],
                    () -> byDefault(column),
                    replacesNull ? implicit(column) : null));
        }
        return targets;
    }

    /** A JSON or a TIME column reads text as a cast would. */
    private List<List<@Nullable Node>> rows() {
        List<String> columns = columns();
        for (int i = 0; i < columns.size(); i++) {
            ColumnType type = schema().column(columns.get(i)).orElseThrow().type();
            for (List<@Nullable Node> row : insert.rows()) {
                if (i < row.size()
                        && row.get(i) instanceof Node.Literal literal
                        && literal.value() instanceof Value.Text text) {
                    row.set(i, fromText(text.value(), literal, type));
                }
            }
        }
        return insert.rows();
    }

    private static Node fromText(String text, Node literal, ColumnType type) {
        if (type instanceof ColumnType.Json) {
            return new Node.Call("CAST", List.of(literal), List.of("JSON", "", "", ""));
        } else if (type instanceof ColumnType.Time) {
            return new Node.Temporal("TIME", text);
        }
        return (type instanceof ColumnType.DateTime || type instanceof ColumnType.Timestamp) && text.contains(".")
                ? new Node.Temporal("TIMESTAMP", text)
                : literal;
    }

    private Node byDefault(Column column) {
        ColumnDefault value = column.defaultValue();
        if (value instanceof ColumnDefault.Constant constant) {
            return constant(constant.text(), column);
        } else if (value instanceof ColumnDefault.Computed computed) {
            return QueryParser.expression(
                    Tokens.of(computed.sql(), session.settings().syntax()), session.settings());
        } else if (column.nullable() || column.autoIncrement()) {
            return NULL;
        }
        Node implicit = isLenient() ? implicit(column) : null;
        if (implicit == null) {
            throw new QueryException(
                    ErrorCode.NO_DEFAULT, "Field '" + column.name() + "' doesn't have a default value");
        }
        return implicit;
    }

    private @Nullable Node implicit(Column column) {
        return TemporaryDefinitions.implicitDefault(column.type()) instanceof ColumnDefault.Constant constant
                ? constant(constant.text(), column)
                : null;
    }

    private Node constant(@Nullable String text, Column column) {
        if (text == null) {
            return NULL;
        } else if (column.type() instanceof ColumnType.Binary) {
            return new Node.Literal(new Value.Bytes(text.toLowerCase(Locale.ROOT)), null);
        } else if (column.type() instanceof ColumnType.Timestamp
                && !session.settings().timeZone().normalized().equals(ZoneOffset.UTC)) {
            throw QueryException.notSupported("the default of the column '" + column.name() + "' outside UTC");
        }
        return fromText(text, new Node.Literal(Value.of(text), "utf8mb4"), column.type());
    }

    private boolean isLenient() {
        SqlMode mode = session.settings().sqlMode();
        return insert.onDuplicate() == OnDuplicate.IGNORE
                || !(mode.has("STRICT_TRANS_TABLES") || mode.has("STRICT_ALL_TABLES"));
    }

    /** A single row with a NULL in a NOT NULL column is an error in any mode. */
    private boolean forgivesNull() {
        return insert.onDuplicate() == OnDuplicate.IGNORE
                || (isLenient() && insert.rows().size() != 1);
    }

    private void checkNulls(VectorSchemaRoot batch) {
        for (int i = 0; i < schema().columns().size(); i++) {
            Column column = schema().columns().get(i);
            if (!column.nullable() && batch.getVector(i).getNullCount() > 0) {
                throw forgivesNull()
                        ? QueryException.notSupported("NULL for the column '" + column.name() + "'")
                        : new QueryException(ErrorCode.BAD_NULL, "Column '" + column.name() + "' cannot be null");
            }
        }
    }

    /** The first row that repeats a key, and how many rows come before it. */
    private record Duplicate(Index key, long rowsBefore, String entry) {}

    private List<Duplicate> duplicates(TemporaryRows rows) {
        List<Duplicate> duplicates = new ArrayList<>();
        for (Index key : uniqueKeys()) {
            String parts = String.join(", ", parts(key));
            // Grouping is far cheaper than the search for the row.
            String any = "SELECT 1 FROM " + NUMBERED + " WHERE NOT (" + hasNull(key) + ") GROUP BY " + parts
                    + " HAVING COUNT(*) > 1";
            if (queries.firstRow(rows, any).isEmpty()) {
                continue;
            } else if (insert.onDuplicate() != OnDuplicate.FAIL) {
                duplicates.add(new Duplicate(key, 0, ""));
                continue;
            }
            String entry = parts(key).stream()
                    .map(part -> "CAST(" + part + " AS BINARY)")
                    .collect(Collectors.joining(", "));
            List<Value> row = queries.firstRow(
                    rows,
                    "SELECT place, CONCAT_WS('-', %s) FROM (SELECT *, %s - MIN(%2$s) OVER () AS place, %s AS n FROM %s) AS t WHERE n > 1 AND NOT (%s) ORDER BY place"
                            .formatted(entry, POSITION, rank(key, ""), NUMBERED, hasNull(key)));
            duplicates.add(new Duplicate(
                    key,
                    ((Value.Int) row.get(0)).value().longValue(),
                    new String(((Value.Bytes) row.get(1)).bytes(), StandardCharsets.UTF_8)));
        }
        return duplicates;
    }

    /** An engine without transactions keeps the rows before the duplicate. */
    private QueryException fail(TemporaryRows rows, List<Duplicate> duplicates) {
        Duplicate first = Collections.min(duplicates, Comparator.comparingLong(Duplicate::rowsBefore));
        if (!table.isTransactional()) {
            table.rows(queries.rewrite(
                    rows,
                    "(SELECT * FROM " + NUMBERED + " ORDER BY " + POSITION + " LIMIT " + first.rowsBefore()
                            + ") AS t"));
        }
        String key =
                (session.settings().isOlderOrMariaDb() ? "" : schema().name().table() + ".")
                        + first.key().name();
        return new QueryException(
                ErrorCode.DUPLICATE_KEY, "Duplicate entry '" + first.entry() + "' for key '" + key + "'");
    }

    /** The rows that are the first with their keys, in this direction. */
    private String surviving(List<Duplicate> duplicates, String direction) {
        String first = duplicates.stream()
                .map(duplicate -> "(" + rank(duplicate.key(), direction) + " = 1 OR " + hasNull(duplicate.key()) + ")")
                .collect(Collectors.joining(" AND "));
        return "(SELECT *, " + first + " AS stays FROM " + NUMBERED + ") AS t WHERE stays";
    }

    /** REPLACE does not count as deleted a row that it overwrites with the very same values. */
    private long repeats(TemporaryRows rows) {
        Index key = uniqueKeys().get(0);
        if (uniqueKeys().size() > 1) {
            return 0;
        }
        StringJoiner same = new StringJoiner(" AND ");
        for (int i = 0; i < schema().columns().size(); i++) {
            ColumnType type = schema().columns().get(i).type();
            String value = type instanceof ColumnType.Text || type instanceof ColumnType.Json
                    ? "CAST(c" + i + " AS BINARY)"
                    : "c" + i;
            same.add("LAG(" + value + ") OVER w <=> " + value);
        }
        String sql =
                "SELECT COUNT(*) FROM (SELECT *, %s AS same FROM %s WINDOW w AS (PARTITION BY %s ORDER BY %s)) AS t WHERE same AND NOT (%s)"
                        .formatted(same, NUMBERED, String.join(", ", parts(key)), POSITION, hasNull(key));
        return ((Value.Int) queries.firstRow(rows, sql).get(0)).value().longValue();
    }

    private List<Index> uniqueKeys() {
        return schema().indexes().stream().filter(Index::isUnique).toList();
    }

    private String rank(Index key, String direction) {
        return "ROW_NUMBER() OVER (PARTITION BY " + String.join(", ", parts(key)) + " ORDER BY " + POSITION + direction
                + ")";
    }

    private String hasNull(Index key) {
        return parts(key).stream().map(part -> part + " IS NULL").collect(Collectors.joining(" OR "));
    }

    private List<String> parts(Index key) {
        return key.parts().stream()
                .map(part -> {
                    String column = "c" + schema().indexOf(String.valueOf(part.column()));
                    return part.prefixLength() == 0 ? column : "LEFT(" + column + ", " + part.prefixLength() + ")";
                })
                .toList();
    }
}
