package dev.sideduck.replicator.copy;

import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.source.Queries;
import dev.sideduck.replicator.tables.PolledTable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Decides which rows a poll must read. A row gets its cursor value before it commits, so the highest value seen proves
 * nothing about lower ones. Polls therefore start from a settled value: one that was the highest a minute ago, and
 * below which a dirty read shows no row that the snapshot lacks.
 */
final class CursorColumn {
    private static final long SETTLING_NANOS = TimeUnit.MINUTES.toNanos(1);
    private static final int MOST_MARKS = 256;

    private final TableLayout layout;
    private final Column column;
    private final String name;

    private CursorColumn(TableLayout layout, Column column) {
        this.layout = layout;
        this.column = column;
        this.name = TableName.quote(column.name());
    }

    /** Why the table cannot be polled by this cursor, if it cannot. */
    static Optional<String> obstacle(TableLayout layout, @Nullable String cursor) {
        Optional<ColumnType> type =
                Optional.ofNullable(cursor).flatMap(layout.source()::column).map(Column::type);
        if (type.isEmpty()) {
            return Optional.of(cursor == null ? "no cursor column is configured" : "it has no column " + cursor);
        } else if (!isNumber(type.get())
                && !(type.get() instanceof ColumnType.Date
                        || type.get() instanceof ColumnType.DateTime
                        || type.get() instanceof ColumnType.Timestamp)) {
            return Optional.of("its cursor " + cursor + " is neither a number nor a date");
        }
        return layout.key().isEmpty() ? Optional.of("it has no key") : Optional.empty();
    }

    static CursorColumn of(TableLayout layout, String cursor) {
        return new CursorColumn(layout, layout.source().column(cursor).orElseThrow());
    }

    private static boolean isNumber(ColumnType type) {
        return type instanceof ColumnType.Int || type instanceof ColumnType.Decimal;
    }

    /** What follows the table's name in the SELECT of the rows that may have changed. */
    String changedRows(PolledTable.Cursor cursor) {
        return cursor.settled() == null
                ? ""
                : " WHERE " + name + " >= " + literal(cursor.settled()) + " OR " + name + " IS NULL";
    }

    /** The cursor after a poll of the open snapshot; {@code dirty} is a connection that reads uncommitted rows. */
    PolledTable.Cursor advance(PolledTable.@Nullable Cursor before, Connection snapshot, Connection dirty, long now)
            throws SQLException {
        // A date in the future would hide all later changes. A DATETIME may be in any zone, up to 14 hours ahead.
        String sane = isNumber(column.type())
                ? ""
                : " WHERE " + name + " <= NOW(6)"
                        + (column.type() instanceof ColumnType.Timestamp ? "" : " + INTERVAL 14 HOUR");
        String highest = "MAX(" + name + ")";
        String earlier = isNumber(column.type())
                ? "CAST(" + highest + " AS DECIMAL(65)) - 10000"
                : highest + " - INTERVAL 1 HOUR";
        List<String> found = Queries.rows(
                        snapshot, "SELECT CAST(" + highest + " AS CHAR), CAST(" + earlier + " AS CHAR)" + from() + sane)
                .get(0);

        String settled = before != null ? before.settled() : found.get(1).isEmpty() ? null : found.get(1);
        List<PolledTable.Mark> marks = new ArrayList<>(before == null ? List.of() : before.marks());
        while (!marks.isEmpty() && now - marks.get(0).moment() >= SETTLING_NANOS) {
            String rows = fingerprint(settled, marks.get(0).value());
            if (!Queries.rows(snapshot, rows).equals(Queries.rows(dirty, rows))) {
                break;
            }
            settled = marks.remove(0).value();
        }
        String last = marks.isEmpty() ? settled : marks.get(marks.size() - 1).value();
        if (!found.get(0).isEmpty() && !found.get(0).equals(last) && marks.size() < MOST_MARKS) {
            marks.add(new PolledTable.Mark(now, found.get(0)));
        }
        return new PolledTable.Cursor(column.name(), settled, marks);
    }

    private String fingerprint(@Nullable String from, String until) {
        String values = layout.columns().stream()
                .map(each -> "CRC32(" + TableName.quote(each.name()) + ")")
                .collect(Collectors.joining(", "));
        return "SELECT COUNT(*), BIT_XOR(CRC32(CONCAT_WS(',', " + values + ")))" + from() + " WHERE " + name + " < "
                + literal(until) + (from == null ? "" : " AND " + name + " >= " + literal(from));
    }

    private String from() {
        return " FROM " + layout.source().name().quoted();
    }

    // The text is the server's own print of a number or a date.
    private String literal(String value) {
        return isNumber(column.type()) ? value : "'" + value + "'";
    }
}
