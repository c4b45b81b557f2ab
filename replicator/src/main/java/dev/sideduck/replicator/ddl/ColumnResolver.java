package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ColumnDefault;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.ColumnType.Size;
import dev.sideduck.mysql.schema.SqlText;
import dev.sideduck.replicator.ddl.ColumnSpec.Attribute;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Completes a written column with what the server assumes. */
record ColumnResolver(LoggedSession session, Collation tableCollation) {
    /** Without explicit defaults for timestamps, a table's first TIMESTAMP keeps the time of a row's last change. */
    Column resolve(ColumnSpec spec, boolean followsTimestamp) {
        ColumnType type = new TypeResolver(session, tableCollation).resolve(spec.type());
        boolean implicitTimestamp = type instanceof ColumnType.Timestamp
                && spec.generated() == null
                && !spec.has(Attribute.NULL)
                && !session.hasExplicitTimestampDefaults();
        boolean nullable = !spec.has(Attribute.NOT_NULL) && !implicitTimestamp;
        boolean onUpdate = spec.has(Attribute.ON_UPDATE_NOW);
        Literal written = spec.defaultValue();
        if (implicitTimestamp && written == null) {
            boolean automatic = !followsTimestamp && !onUpdate;
            written = automatic ? new Literal.Now(-1) : new Literal.Numeral(BigDecimal.ZERO, false);
            onUpdate |= automatic;
        }
        return new Column(
                spec.name(),
                type,
                nullable,
                spec.generated() != null ? spec.generated() : defaultValue(written, type, nullable),
                spec.has(Attribute.INVISIBLE),
                spec.has(Attribute.AUTO_INCREMENT),
                onUpdate ? now(type) : null,
                spec.comment());
    }

    /** Each ALTER in MariaDB passes the defaults through their text, which for a FLOAT has six digits. */
    Column carriedOver(Column column) {
        return session.server().mariaDb()
                        && column.type() instanceof ColumnType.Floating floating
                        && floating.bytes() == 4
                        && column.defaultValue() instanceof ColumnDefault.Constant constant
                        && constant.text() != null
                        && new BigDecimal(constant.text()).stripTrailingZeros().precision() > 6
                ? column.withDefault(new ColumnDefault.Computed(constant.text()))
                : column;
    }

    ColumnDefault defaultValue(@Nullable Literal written, ColumnType type, boolean nullable) {
        if (written == null || written instanceof Literal.Null) {
            return nullable ? new ColumnDefault.Constant(null) : new ColumnDefault.None();
        }
        if (written instanceof Literal.Now now) {
            // Only MariaDB allows other digits than the column has.
            return new ColumnDefault.Computed(
                    now.digits() < 0 || now.digits() > fractionDigits(type)
                            ? now(type)
                            : SqlText.currentTimestamp(now.digits()));
        }
        if (written instanceof Literal.Expression expression) {
            return new ColumnDefault.Computed(expression.sql());
        }
        ColumnDefault unsure = new ColumnDefault.Computed(shown(written));
        return mayBeIgnored(written, type)
                ? unsure
                : new DefaultValues(session)
                        .convert(written, type)
                        .<ColumnDefault>map(ColumnDefault.Constant::new)
                        .orElse(unsure);
    }

    /** Outside strict mode, MySQL drops an empty default from a TEXT or BLOB, unless it is in parentheses. */
    private boolean mayBeIgnored(Literal written, ColumnType type) {
        Size size = type instanceof ColumnType.Text text
                ? text.size()
                : type instanceof ColumnType.Binary binary ? binary.size() : Size.FIXED;
        boolean empty = written.equals(new Literal.Bytes(""))
                || (written instanceof Literal.Chars chars && chars.text().isEmpty());
        return empty
                && size.compareTo(Size.VARYING) > 0
                && !session.server().mariaDb()
                && !session.isStrictFor("InnoDB");
    }

    private static String shown(Literal literal) {
        if (literal instanceof Literal.Chars chars) {
            return "'" + chars.text().replace("\\", "\\\\").replace("'", "''") + "'";
        }
        return literal instanceof Literal.Numeral number
                ? number.value().toString()
                : "x'" + ((Literal.Bytes) literal).hex() + "'";
    }

    static String now(ColumnType type) {
        return SqlText.currentTimestamp(fractionDigits(type));
    }

    static int fractionDigits(ColumnType type) {
        return type instanceof ColumnType.Timestamp timestamp
                ? timestamp.fractionDigits()
                : type instanceof ColumnType.DateTime dateTime ? dateTime.fractionDigits() : 0;
    }
}
