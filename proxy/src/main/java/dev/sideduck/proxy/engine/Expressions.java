package dev.sideduck.proxy.engine;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.proxy.result.CellWriter;
import dev.sideduck.proxy.session.SessionState;
import dev.sideduck.proxy.session.SystemVariables;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.statement.Phrase;
import dev.sideduck.proxy.statement.SelectedConstant;
import dev.sideduck.proxy.statement.VariableName;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Evaluates the expressions in one statement that is not a query. */
record Expressions(SessionState session, Reads reads, List<Value> parameters) {

    Value evaluate(Phrase expression) {
        Token single = expression.single();
        Value plain = single == null ? null : plain(single);
        return plain != null
                ? plain
                : firstColumn("SELECT (" + expression.sql() + ")", expression).get(0);
    }

    /** Runs a query that has {@code expression} in it, and no other parameters. */
    List<Value> firstColumn(String sql, Phrase expression) {
        return reads.values(reads.openInternal(sql, parametersOf(expression)), Integer.MAX_VALUE).stream()
                .map(row -> row.get(0))
                .toList();
    }

    private List<Value> parametersOf(Phrase expression) {
        return expression.tokens().stream()
                .filter(token -> token.type() == Token.Type.PARAMETER)
                .map(this::parameter)
                .toList();
    }

    private Value parameter(Token token) {
        int index = Integer.parseInt(token.text());
        if (index >= parameters.size()) {
            throw new QueryException(ErrorCode.SYNTAX, "You have an error in your SQL syntax near '?'");
        }
        return parameters.get(index);
    }

    private @Nullable Value plain(Token token) {
        return switch (token.type()) {
            case STRING -> Value.of(token.text());
            case PARAMETER -> parameter(token);
            case USER_VARIABLE -> session.userVariable(token.text().toLowerCase(Locale.ROOT));
            case SYSTEM_VARIABLE -> {
                VariableName name = VariableName.of(token.text());
                yield session.systemVariable(name.name(), name.global())
                        .orElseThrow(() -> SystemVariables.unknown(name.name()));
            }
            case NUMBER -> SelectedConstant.isSmallInteger(token) ? Value.of(Long.parseLong(token.text())) : null;
            case WORD ->
                token.is("NULL") ? Value.NULL : token.is("TRUE") ? Value.of(1) : token.is("FALSE") ? Value.of(0) : null;
            case QUOTED_NAME, HEX, BITS, SYMBOL -> null;
        };
    }

    /** A variable keeps dates, times and JSON as text. */
    static Value cell(@Nullable ColumnType type, CellWriter column, int row) {
        if (column.isNull(row)) {
            return Value.NULL;
        }
        byte[] bytes = column.toBytes(row);
        String text = new String(bytes, StandardCharsets.UTF_8);
        if (type instanceof ColumnType.Int integer) {
            return new Value.Int(new BigInteger(text), integer.unsigned());
        } else if (type instanceof ColumnType.Year) {
            return new Value.Int(new BigInteger(text), true);
        } else if (type instanceof ColumnType.Bit) {
            return new Value.Int(new BigInteger(1, bytes), true);
        } else if (type instanceof ColumnType.Decimal) {
            return new Value.Decimal(new BigDecimal(text));
        } else if (type instanceof ColumnType.Floating floating) {
            if (floating.bytes() != Double.BYTES || floating.scale() != ColumnType.UNSPECIFIED) {
                throw QueryException.notSupported("storing a FLOAT in a variable; add 0e0 to it");
            }
            return new Value.Real(Double.parseDouble(text));
        }
        boolean binary = type instanceof ColumnType.Binary
                || type instanceof ColumnType.Geometry
                || type instanceof ColumnType.Vector;
        return binary ? Value.of(bytes) : Value.of(text);
    }
}
