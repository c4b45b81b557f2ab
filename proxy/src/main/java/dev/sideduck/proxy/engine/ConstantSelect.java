package dev.sideduck.proxy.engine;

import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.proxy.result.Listing;
import dev.sideduck.proxy.session.SessionState;
import dev.sideduck.proxy.sql.OutputColumn;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.statement.ClientStatement;
import dev.sideduck.proxy.statement.SelectedConstant;
import dev.sideduck.proxy.statement.VariableName;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Answers without DuckDB a SELECT of integers, variables and names. */
final class ConstantSelect {
    private static final int INT_DIGITS = 10;
    private static final int BIGINT_WIDTH = 21;
    private static final int VARIABLE_LENGTH = 21_845;
    private static final int NAME_LENGTH = 64;
    private static final int ACCOUNT_LENGTH = 288;

    private record Cell(Value value, ColumnType type, boolean nullable) {}

    private ConstantSelect() {}

    /** Null if the query is anything more, or its client reads Arrow's types. Neither blocks nor throws. */
    static @Nullable Listing answer(SessionState session, ClientStatement.Read read) {
        if (read.constants().isEmpty() || session.settings().selectLimit() == 0 || session.servesOneRequest()) {
            return null;
        }
        List<OutputColumn> columns = new ArrayList<>();
        List<Value> row = new ArrayList<>();
        for (SelectedConstant constant : read.constants()) {
            Cell cell = cell(session, constant.token());
            if (cell == null) {
                return null;
            }
            columns.add(new OutputColumn(constant.label(), cell.type(), cell.nullable(), null));
            row.add(cell.value());
        }
        return new Listing(columns, List.of(row));
    }

    private static @Nullable Cell cell(SessionState session, Token token) {
        if (token.type() == Token.Type.SYSTEM_VARIABLE) {
            VariableName name = VariableName.of(token.text());
            return session.systemVariable(name.name(), name.global())
                    .map(value -> variable(name.name(), value))
                    .orElse(null);
        } else if (token.type() == Token.Type.NUMBER) {
            int digits = token.text().length();
            boolean mariaDb = session.settings().mariaDb();
            ColumnType type = new ColumnType.Int(
                    mariaDb && digits < INT_DIGITS ? 4 : 8, false, false, mariaDb ? digits : digits + 1);
            return new Cell(Value.of(Long.parseLong(token.text())), type, false);
        }
        Value value = session.function(token.keyword()).orElse(Value.NULL);
        String database = session.database();
        return switch (token.keyword()) {
            case "DATABASE", "SCHEMA" ->
                new Cell(database == null ? Value.NULL : Value.of(database), Listing.text(NAME_LENGTH), true);
            case "VERSION" ->
                new Cell(value, Listing.text(((Value.Text) value).value().length()), false);
            case "CONNECTION_ID" -> new Cell(value, bigint(true, BIGINT_WIDTH), false);
            default -> new Cell(value, Listing.text(ACCOUNT_LENGTH), true);
        };
    }

    private static Cell variable(String name, Value value) {
        if (value instanceof Value.Int integer) {
            boolean flag = !integer.unsigned() && integer.value().signum() >= 0;
            return new Cell(value, bigint(integer.unsigned(), flag ? 1 : BIGINT_WIDTH), true);
        }
        boolean real = value instanceof Value.Real || name.endsWith("_lag");
        return new Cell(
                value,
                real ? new ColumnType.Floating(8, BIGINT_WIDTH, 6, false, false) : Listing.text(VARIABLE_LENGTH),
                true);
    }

    private static ColumnType bigint(boolean unsigned, int width) {
        return new ColumnType.Int(8, unsigned, false, width);
    }
}
