package dev.sideduck.replicator.inspect;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ColumnDefault;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.SqlText;
import dev.sideduck.mysql.schema.TableName;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A row of {@code information_schema.columns}. */
record DictionaryColumn(
        String name,
        String columnType,
        Collation collation,
        @Nullable Long srid,
        boolean nullable,
        @Nullable String shownDefault,
        String extra,
        String generation,
        boolean inRowKey,
        String comment) {
    private static final String NOW = "current_timestamp(?:\\((\\d?)\\))?";
    private static final Pattern DEFAULT_NOW = Pattern.compile(NOW, Pattern.CASE_INSENSITIVE);
    private static final Pattern ON_UPDATE_NOW = Pattern.compile("on update " + NOW);
    private static final Pattern MARIADB_LITERAL = Pattern.compile("-?[\\d.]+(e[+-]?\\d+)?|b'[01]*'|x'\\p{XDigit}*'");

    static Map<TableName, List<DictionaryColumn>> read(DictionaryRows dictionary) throws SQLException {
        Map<TableName, List<DictionaryColumn>> columns = new HashMap<>();
        dictionary.forEachRow(
                "columns",
                "column_name, column_type, collation_name, is_nullable, column_default, extra, generation_expression,"
                        + " column_key, column_comment, "
                        + (dictionary.server().isMySqlAtLeast(80003) ? "srs_id" : "NULL AS srs_id"),
                "ORDER BY ordinal_position",
                (table, row) -> columns.computeIfAbsent(table, unused -> new ArrayList<>())
                        .add(new DictionaryColumn(
                                row.getString("column_name"),
                                row.getString("column_type"),
                                new Collation(Objects.requireNonNullElse(row.getString("collation_name"), "binary")),
                                row.getString("srs_id") == null ? null : row.getLong("srs_id"),
                                row.getString("is_nullable").equals("YES"),
                                row.getString("column_default"),
                                Objects.requireNonNullElse(row.getString("extra"), "")
                                        .toLowerCase(Locale.ROOT),
                                Objects.requireNonNullElse(row.getString("generation_expression"), ""),
                                "PRI".equals(row.getString("column_key")),
                                row.getString("column_comment"))));
        return columns;
    }

    /** The column as far as the dictionary tells; {@link ColumnProbe} mends what it shows inexactly. */
    Column toColumn(SourceServer server) {
        ColumnType type = TypeText.parse(columnType, collation, srid);
        Matcher onUpdate = ON_UPDATE_NOW.matcher(extra);
        return new Column(
                name,
                type,
                nullable,
                defaultValue(type, server.mariaDb()),
                extra.contains("invisible"),
                extra.contains("auto_increment"),
                onUpdate.find() ? currentTimestamp(onUpdate) : null,
                comment);
    }

    private ColumnDefault defaultValue(ColumnType type, boolean mariaDb) {
        if (!generation.isEmpty()) {
            return new ColumnDefault.Generated(generation, !extra.contains("virtual"));
        }
        if (shownDefault == null || (mariaDb && shownDefault.equals("NULL"))) {
            return nullable ? new ColumnDefault.Constant(null) : new ColumnDefault.None();
        }
        Matcher now = DEFAULT_NOW.matcher(shownDefault);
        if ((type instanceof ColumnType.Timestamp || type instanceof ColumnType.DateTime) && now.matches()) {
            return new ColumnDefault.Computed(currentTimestamp(now));
        }
        if (mariaDb
                && shownDefault.startsWith("'")
                && SqlText.endOfQuoted(shownDefault, 0, true) == shownDefault.length()) {
            return constant(type, SqlText.unquote(shownDefault, true));
        }
        boolean computed =
                mariaDb ? !MARIADB_LITERAL.matcher(shownDefault).matches() : extra.contains("default_generated");
        return computed ? new ColumnDefault.Computed(shownDefault) : constant(type, shownDefault);
    }

    private static ColumnDefault constant(ColumnType type, String shown) {
        try {
            if (type instanceof ColumnType.Int || type instanceof ColumnType.Decimal) {
                return new ColumnDefault.Constant(new BigDecimal(shown).toPlainString());
            }
            if (type instanceof ColumnType.Floating floating) {
                return new ColumnDefault.Constant(SqlText.floating(Double.parseDouble(shown), floating));
            }
            if (type instanceof ColumnType.Bit) {
                return shown.startsWith("b'")
                        ? new ColumnDefault.Constant(new BigInteger("0" + shown.substring(2, shown.length() - 1), 2)
                                .toString())
                        : new ColumnDefault.Computed(shown);
            }
            return type instanceof ColumnType.Vector || type instanceof ColumnType.Geometry
                    ? new ColumnDefault.Computed(shown)
                    : new ColumnDefault.Constant(shown);
        } catch (NumberFormatException e) {
            return new ColumnDefault.Computed(shown);
        }
    }

    private static String currentTimestamp(Matcher now) {
        String digits = now.group(1);
        return SqlText.currentTimestamp(digits == null || digits.isEmpty() ? 0 : Integer.parseInt(digits));
    }
}
