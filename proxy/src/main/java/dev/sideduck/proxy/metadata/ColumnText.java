package dev.sideduck.proxy.metadata;

import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ColumnDefault;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.proxy.result.ColumnDefinitions;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How MySQL shows a column's default and attributes. */
final class ColumnText {
    private static final MathContext FLOAT_DIGITS = new MathContext(6, RoundingMode.HALF_EVEN);
    private static final DateTimeFormatter SECONDS = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);
    private static final int SECONDS_LENGTH = 19;

    private ColumnText() {}

    static String quote(String text) {
        return "'"
                + text.replace("\\", "\\\\")
                        .replace("'", "''")
                        .replace("\0", "\\0")
                        .replace("\n", "\\n")
                        .replace("\r", "\\r")
                + "'";
    }

    static @Nullable String shownDefault(Column column, @Nullable SourceServer source) {
        if (column.defaultValue() instanceof ColumnDefault.Computed computed) {
            return inSourceSpelling(computed.sql(), source);
        }
        return column.defaultValue() instanceof ColumnDefault.Constant constant && constant.text() != null
                ? constant(constant.text(), column.type(), source)
                : null;
    }

    static @Nullable String defaultAsMariaDbSql(Column column, SourceServer source) {
        String shown = shownDefault(column, source);
        if (shown == null) {
            return column.nullable() ? "NULL" : null;
        }
        boolean bare = column.defaultValue() instanceof ColumnDefault.Computed
                || TypeFacts.of(column.type(), source).precision() != null;
        return bare ? shown : quote(shown);
    }

    private static String inSourceSpelling(String sql, @Nullable SourceServer source) {
        return source != null && source.mariaDb() && sql.startsWith("CURRENT_TIMESTAMP")
                ? sql.toLowerCase(Locale.ROOT) + (sql.endsWith(")") ? "" : "()")
                : sql;
    }

    static String extra(Column column, @Nullable SourceServer source) {
        List<String> words = new ArrayList<>();
        if (column.autoIncrement()) {
            words.add("auto_increment");
        }
        if (column.defaultValue() instanceof ColumnDefault.Computed && source != null && source.isMySqlAtLeast(80013)) {
            words.add("DEFAULT_GENERATED");
        }
        if (column.onUpdate() != null) {
            words.add("on update " + inSourceSpelling(column.onUpdate(), source));
        }
        if (column.defaultValue() instanceof ColumnDefault.Generated generated) {
            words.add(generated.stored() ? "STORED GENERATED" : "VIRTUAL GENERATED");
        }
        if (column.invisible()) {
            words.add("INVISIBLE");
        }
        return String.join(" ", words);
    }

    private static String constant(String text, ColumnType type, @Nullable SourceServer source) {
        if (type instanceof ColumnType.Bit) {
            return "b'" + new BigInteger(text).toString(2) + "'";
        } else if (type instanceof ColumnType.Binary) {
            return text.isEmpty() ? "" : "0x" + text.toUpperCase(Locale.ROOT);
        } else if (type instanceof ColumnType.Int integer && integer.zerofill()) {
            return "0".repeat(Math.max(0, ColumnDefinitions.displayWidth(integer) - text.length())) + text;
        } else if (type instanceof ColumnType.Floating floating
                && floating.bytes() == Float.BYTES
                && floating.scale() == ColumnType.UNSPECIFIED
                && !text.contains("e")) {
            return new BigDecimal(text).round(FLOAT_DIGITS).stripTrailingZeros().toPlainString();
        } else if (type instanceof ColumnType.Timestamp && source != null && !text.startsWith("0000")) {
            LocalDateTime utc = LocalDateTime.parse(text.substring(0, SECONDS_LENGTH), SECONDS);
            return SECONDS.format(utc.toInstant(ZoneOffset.UTC).atZone(source.zone())) + text.substring(SECONDS_LENGTH);
        }
        return text;
    }
}
