package dev.sideduck.proxy.statement;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.proxy.session.Session;
import dev.sideduck.proxy.session.SystemVariables;
import dev.sideduck.proxy.session.Transactions;
import dev.sideduck.proxy.sql.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** SET. As in MySQL, all the values are worked out before any is assigned, and an error assigns none. */
final class SetStatement {
    private final Session session;
    private final SystemVariables variables;
    private final Transactions transactions;
    private final Expressions expressions;
    private final Words words;
    private final List<Runnable> systemChanges = new ArrayList<>();
    private final List<Runnable> otherChanges = new ArrayList<>();

    SetStatement(Transactions transactions, Expressions expressions) {
        this.session = expressions.session();
        this.variables = session.variables();
        this.transactions = transactions;
        this.expressions = expressions;
        this.words = expressions.words();
    }

    void run() {
        do {
            assignment();
        } while (words.accept(","));
        words.expectEnd();

        boolean wasAutocommit = session.preferences().autocommit();
        Map<String, String> before = variables.changed();
        try {
            systemChanges.forEach(Runnable::run);
            otherChanges.forEach(Runnable::run);
        } catch (QueryException e) {
            variables.restore(before);
            throw e;
        }
        if (!wasAutocommit && session.preferences().autocommit()) {
            transactions.close();
        }
    }

    private void assignment() {
        if (words.at("GLOBAL") || words.at("PERSIST") || words.at("PERSIST_ONLY") || words.at("PASSWORD")) {
            throw LocalStatements.readOnly();
        }
        boolean scoped = words.acceptAny("SESSION", "LOCAL");
        if (words.accept("TRANSACTION")) {
            characteristics(TransactionStatements.characteristics(words), scoped);
        } else if (words.accept("NAMES")) {
            Collation collation = names();
            systemChanges.add(() -> variables.setNames(collation));
        } else if (words.accept("CHARACTER", "SET") || words.accept("CHARSET")) {
            characterSet();
        } else if (words.at(Token.Type.USER_VARIABLE)) {
            String name = words.next().text().toLowerCase(Locale.ROOT);
            Value value = expressions.evaluate(assigned());
            otherChanges.add(() -> session.userVariables().set(name, value));
        } else if (words.at(Token.Type.SYSTEM_VARIABLE)) {
            system(VariableName.of(words.next().text()));
        } else if (words.at("ROLE") || words.at("STATEMENT") || words.at("DEFAULT") || words.at("RESOURCE")) {
            throw QueryException.notSupported("SET " + words.keyword());
        } else {
            system(new VariableName("session", words.name().toLowerCase(Locale.ROOT)));
        }
    }

    private List<Token> assigned() {
        if (!words.acceptAny("=", ":=")) {
            throw words.syntaxError();
        }
        return words.expression();
    }

    private void system(VariableName variable) {
        if (variable.global()) {
            throw LocalStatements.readOnly();
        }
        String name = variable.name();
        List<Token> expression = assigned();
        Token first = expression.get(0);
        if (expression.size() == 1 && first.is("DEFAULT")) {
            systemChanges.add(() -> variables.setDefault(name));
            return;
        }
        boolean bareWord = expression.size() == 1 && first.isName() && !first.is("NULL");
        Value value = bareWord ? Value.of(first.text()) : expressions.evaluate(expression);
        if (variable.scope().isEmpty() && name.matches("(transaction|tx)_(isolation|read_only)")) {
            nextTransactionOnly(name, value);
        } else {
            systemChanges.add(() -> variables.set(name, value));
        }
    }

    /** That is what {@code @@transaction_isolation} without a scope means. */
    private void nextTransactionOnly(String name, Value value) {
        Map<String, String> before = variables.changed();
        variables.set(name, value);
        String text = variables.text(name);
        variables.restore(before);
        characteristics(
                name.endsWith("isolation")
                        ? new Transactions.Characteristics(text, null)
                        : new Transactions.Characteristics(null, text.equals("ON")),
                false);
    }

    private void characteristics(Transactions.Characteristics asked, boolean forSession) {
        String isolation = asked.isolation();
        Boolean readOnly = asked.readOnly();
        if (!forSession) {
            otherChanges.add(() -> transactions.setNext(asked));
            return;
        }
        if (isolation != null) {
            systemChanges.add(
                    () -> variables.set(variables.sourceName(SystemVariables.ISOLATION), Value.of(isolation)));
        }
        if (readOnly != null) {
            Value flag = Value.of(readOnly ? 1 : 0);
            systemChanges.add(() -> variables.set(variables.sourceName(SystemVariables.READ_ONLY), flag));
        }
    }

    private Collation names() {
        Collation byDefault = variables.defaultCollation(charset());
        if (!words.accept("COLLATE") || words.accept("DEFAULT")) {
            return byDefault;
        }
        Collation collation = new Collation(words.nameOrString().toLowerCase(Locale.ROOT));
        if (!collation.charset().equals(byDefault.charset())) {
            throw new QueryException(
                    ErrorCode.WRONG_VALUE,
                    "COLLATION '" + collation.name() + "' is not valid for CHARACTER SET '" + byDefault.charset()
                            + "'");
        }
        return collation;
    }

    private void characterSet() {
        Value charset = Value.of(charset());
        Value ofDatabase = session.systemVariable("collation_database", false).orElse(Value.NULL);
        systemChanges.add(() -> {
            variables.set("character_set_client", charset);
            variables.set("character_set_results", charset);
            variables.set("collation_connection", ofDatabase);
        });
    }

    private String charset() {
        return words.accept("DEFAULT")
                ? variables.find("character_set_client", true).orElse("utf8mb4")
                : words.nameOrString();
    }
}
