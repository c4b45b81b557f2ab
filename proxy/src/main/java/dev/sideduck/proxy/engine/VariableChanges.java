package dev.sideduck.proxy.engine;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.proxy.session.SessionState;
import dev.sideduck.proxy.session.SystemVariables;
import dev.sideduck.proxy.session.Transactions;
import dev.sideduck.proxy.session.Transactions.Characteristics;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.statement.Assignment;
import dev.sideduck.proxy.statement.Phrase;
import dev.sideduck.proxy.statement.VariableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One SET. As in MySQL, all the values are worked out before any is assigned, and an error assigns none. */
final class VariableChanges {
    private final SessionState session;
    private final SystemVariables variables;
    private final Transactions transactions;
    private final Expressions expressions;
    private final List<Runnable> systemChanges = new ArrayList<>();
    private final List<Runnable> otherChanges = new ArrayList<>();

    VariableChanges(Transactions transactions, Expressions expressions) {
        this.session = expressions.session();
        this.variables = session.variables();
        this.transactions = transactions;
        this.expressions = expressions;
    }

    void apply(List<Assignment> assignments) {
        assignments.forEach(this::prepare);
        boolean wasAutocommit = session.autocommit();
        Map<String, String> before = variables.changed();
        try {
            systemChanges.forEach(Runnable::run);
            otherChanges.forEach(Runnable::run);
        } catch (QueryException e) {
            variables.restore(before);
            throw e;
        }
        if (!wasAutocommit && session.autocommit()) {
            transactions.close();
        }
    }

    private void prepare(Assignment assignment) {
        if (assignment instanceof Assignment.ToSystem system) {
            system(system.variable(), system.value());
        } else if (assignment instanceof Assignment.ToUser user) {
            Value value = expressions.evaluate(user.value());
            otherChanges.add(() -> session.userVariables().set(user.name(), value));
        } else if (assignment instanceof Assignment.TransactionMode mode) {
            characteristics(mode.isolation(), mode.readOnly(), mode.forSession());
        } else if (assignment instanceof Assignment.Names names) {
            Collation collation = collationOf(names);
            systemChanges.add(() -> variables.setNames(collation));
        } else if (assignment instanceof Assignment.ClientCharacters characters) {
            Value charset = Value.of(orDefault(characters.charset()));
            Value ofDatabase =
                    session.systemVariable("collation_database", false).orElse(Value.NULL);
            systemChanges.add(() -> {
                variables.set("character_set_client", charset);
                variables.set("character_set_results", charset);
                variables.set("collation_connection", ofDatabase);
            });
        }
    }

    private void system(VariableName variable, @Nullable Phrase expression) {
        String name = variable.name();
        if (expression == null) {
            systemChanges.add(() -> variables.setDefault(name));
            return;
        }
        Value value = expressions.evaluate(expression);
        if (!variable.scope().isEmpty() || !name.matches("(transaction|tx)_(isolation|read_only)")) {
            systemChanges.add(() -> variables.set(name, value));
            return;
        }
        // Without a scope, @@transaction_isolation means that of the next transaction.
        Map<String, String> before = variables.changed();
        variables.set(name, value);
        String text = variables.text(name);
        variables.restore(before);
        boolean isolation = name.endsWith("isolation");
        characteristics(isolation ? text : null, isolation ? null : text.equals("ON"), false);
    }

    private void characteristics(@Nullable String isolation, @Nullable Boolean readOnly, boolean forSession) {
        if (!forSession) {
            otherChanges.add(() -> transactions.setNext(new Characteristics(isolation, readOnly)));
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

    private Collation collationOf(Assignment.Names names) {
        Collation byDefault = variables.defaultCollation(orDefault(names.charset()));
        Collation collation = names.collation() == null ? byDefault : new Collation(names.collation());
        if (!collation.charset().equals(byDefault.charset())) {
            throw new QueryException(
                    ErrorCode.WRONG_VALUE,
                    "COLLATION '" + collation.name() + "' is not valid for CHARACTER SET '" + byDefault.charset()
                            + "'");
        }
        return collation;
    }

    private String orDefault(@Nullable String charset) {
        return charset != null
                ? charset
                : variables.find("character_set_client", true).orElse("utf8mb4");
    }
}
