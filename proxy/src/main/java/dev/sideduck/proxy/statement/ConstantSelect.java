package dev.sideduck.proxy.statement;

import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.proxy.query.Dialect;
import dev.sideduck.proxy.result.Listing;
import dev.sideduck.proxy.session.Session;
import dev.sideduck.proxy.sql.OutputColumn;
import dev.sideduck.proxy.sql.Statement;
import dev.sideduck.proxy.sql.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Answers without DuckDB what pools and drivers ask all the time: a SELECT of integers, variables and names. */
final class ConstantSelect {
    private static final int MAX_DIGITS = 18;
    private static final int INT_DIGITS = 10;
    private static final int BIGINT_WIDTH = 21;
    private static final int VARIABLE_LENGTH = 21_845;
    private static final int NAME_LENGTH = 64;
    private static final int ACCOUNT_LENGTH = 288;

    private final Session session;
    private final Words words;

    private record Item(Value value, ColumnType type, boolean nullable) {}

    private ConstantSelect(Session session, Statement statement) {
        this.session = session;
        this.words = new Words(statement);
    }

    /** Null if the statement is anything more. Neither blocks nor throws. */
    static @Nullable Listing answer(Session session, Statement statement) {
        return session.settings().selectLimit() == 0 ? null : new ConstantSelect(session, statement).select();
    }

    private @Nullable Listing select() {
        if (!words.accept("SELECT")) {
            return null;
        }
        List<OutputColumn> columns = new ArrayList<>();
        List<Value> row = new ArrayList<>();
        do {
            Token first = words.atEnd() ? null : words.next();
            Item item = first == null ? null : item(first);
            String label = first == null || item == null ? null : label(first);
            if (item == null || label == null) {
                return null;
            }
            columns.add(new OutputColumn(label, item.type(), item.nullable(), null));
            row.add(item.value());
        } while (words.accept(","));
        words.accept("FROM", "DUAL");
        boolean whole = words.atEnd()
                || (words.accept("LIMIT")
                        && words.at(Token.Type.NUMBER)
                        && words.next().text().equals("1")
                        && words.atEnd());
        return whole ? new Listing(columns, List.of(row)) : null;
    }

    private @Nullable String label(Token first) {
        String written = words.since(first);
        if (!words.accept("AS")) {
            return written;
        }
        return words.at(Token.Type.WORD) || words.at(Token.Type.QUOTED_NAME) ? words.name() : null;
    }

    private @Nullable Item item(Token token) {
        if (token.type() == Token.Type.SYSTEM_VARIABLE) {
            VariableName name = VariableName.of(token.text());
            return session.systemVariable(name.name(), name.global())
                    .map(value -> variable(name.name(), value))
                    .orElse(null);
        }
        if (token.type() == Token.Type.NUMBER && session.preferences().options().dialect() == Dialect.MYSQL) {
            String digits = token.text();
            return digits.length() > MAX_DIGITS || !digits.chars().allMatch(Character::isDigit)
                    ? null
                    : new Item(Value.of(Long.parseLong(digits)), literalType(digits.length()), false);
        }
        return token.type() == Token.Type.WORD && words.accept("(", ")")
                ? function(token.text().toUpperCase(Locale.ROOT))
                : null;
    }

    private @Nullable Item function(String name) {
        Value value = session.function(name).orElse(Value.NULL);
        String database = session.database();
        return switch (name) {
            case "DATABASE", "SCHEMA" ->
                new Item(database == null ? Value.NULL : Value.of(database), Listing.text(NAME_LENGTH), true);
            case "USER", "CURRENT_USER" -> new Item(value, Listing.text(ACCOUNT_LENGTH), true);
            case "VERSION" ->
                new Item(value, Listing.text(((Value.Text) value).value().length()), false);
            case "CONNECTION_ID" -> new Item(value, bigint(true, BIGINT_WIDTH), false);
            default -> null;
        };
    }

    private static Item variable(String name, Value value) {
        if (value instanceof Value.Int integer) {
            boolean flag = !integer.unsigned() && integer.value().signum() >= 0;
            return new Item(value, bigint(integer.unsigned(), flag ? 1 : BIGINT_WIDTH), true);
        }
        boolean real = value instanceof Value.Real || name.endsWith("_lag");
        return new Item(
                value,
                real ? new ColumnType.Floating(8, BIGINT_WIDTH, 6, false, false) : Listing.text(VARIABLE_LENGTH),
                true);
    }

    private ColumnType literalType(int digits) {
        boolean mariaDb = session.settings().mariaDb();
        return new ColumnType.Int(mariaDb && digits < INT_DIGITS ? 4 : 8, false, false, mariaDb ? digits : digits + 1);
    }

    private static ColumnType bigint(boolean unsigned, int width) {
        return new ColumnType.Int(8, unsigned, false, width);
    }
}
