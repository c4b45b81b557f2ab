package dev.sideduck.proxy.statement;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.proxy.result.ClientCharset;
import dev.sideduck.proxy.result.ResultFormat;
import dev.sideduck.proxy.result.RowBatch;
import dev.sideduck.proxy.result.Rows;
import dev.sideduck.proxy.session.Session;
import dev.sideduck.proxy.session.SystemVariables;
import dev.sideduck.proxy.sql.Value;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Evaluates the expressions in one statement that is not a query. */
record Expressions(Session session, Reads reads, Words words, List<Value> parameters) {
    private static final int MAX_DIGITS = 18;

    Value evaluate(List<Token> expression) {
        Value plain = expression.size() == 1 ? plain(expression.get(0)) : null;
        return plain != null
                ? plain
                : firstColumn("SELECT (" + words.text(expression) + ")", expression)
                        .get(0);
    }

    /** Runs a query that has {@code expression} in it, and no other parameters. */
    List<Value> firstColumn(String sql, List<Token> expression) {
        List<Value> values = new ArrayList<>();
        ResultFormat format = new ResultFormat(session.format().zone(), ClientCharset.UTF8MB4);
        try (Rows rows = reads.openInternal(sql, parametersOf(expression))) {
            ColumnType type = rows.columns().get(0).type();
            for (RowBatch batch = rows.next(format); batch != null; batch = rows.next(format)) {
                for (int row = 0; row < batch.size(); row++) {
                    values.add(cell(type, batch, row));
                }
            }
        }
        return values;
    }

    private List<Value> parametersOf(List<Token> expression) {
        return expression.stream()
                .filter(token -> token.type() == Token.Type.PARAMETER)
                .map(this::parameter)
                .toList();
    }

    private Value parameter(Token token) {
        int index = Integer.parseInt(token.text());
        if (index >= parameters.size()) {
            throw words.syntaxError();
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
            case NUMBER ->
                token.text().length() <= MAX_DIGITS && token.text().chars().allMatch(Character::isDigit)
                        ? Value.of(Long.parseLong(token.text()))
                        : null;
            case WORD ->
                token.is("NULL") ? Value.NULL : token.is("TRUE") ? Value.of(1) : token.is("FALSE") ? Value.of(0) : null;
            case QUOTED_NAME, HEX, BITS, SYMBOL -> null;
        };
    }

    /** A variable keeps dates, times and JSON as text. */
    private static Value cell(@Nullable ColumnType type, RowBatch batch, int row) {
        if (batch.column(0).isNull(row)) {
            return Value.NULL;
        }
        ByteBuf bytes = Unpooled.buffer();
        batch.column(0).writeText(row, bytes);
        String text = bytes.toString(StandardCharsets.UTF_8);
        if (type instanceof ColumnType.Int integer) {
            return new Value.Int(new BigInteger(text), integer.unsigned());
        } else if (type instanceof ColumnType.Year) {
            return new Value.Int(new BigInteger(text), true);
        } else if (type instanceof ColumnType.Bit) {
            return new Value.Int(new BigInteger(1, ByteBufUtil.getBytes(bytes)), true);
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
        return binary ? Value.of(ByteBufUtil.getBytes(bytes)) : Value.of(text);
    }
}
