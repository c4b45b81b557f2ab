package dev.sideduck.proxy.sql.query;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.StoredFunction;
import dev.sideduck.mysql.syntax.SqlMode;
import dev.sideduck.proxy.sql.Relations;
import dev.sideduck.proxy.sql.RuntimeErrors;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.expr.Coercibility;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Literals;
import dev.sideduck.proxy.sql.expr.Numbers;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.Term.ColumnRef;
import dev.sideduck.proxy.sql.parse.Node;
import dev.sideduck.proxy.sql.parse.RoutineParser;
import dev.sideduck.proxy.sql.parse.Step;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Inlines a call of a stored function. It runs the body on expressions in place of values, so each variable becomes an
 * expression of the arguments, and each IF a choice between what its branches leave.
 */
final class StoredFunctions {
    private static final Expr NEVER = Literals.bool(false);
    private static final Expr ALWAYS = Literals.bool(true);

    private final StoredFunction function;
    private final Settings settings;
    private final Relations relations;
    private final QueryBinder queries;
    private final ExpressionBinder expressions;
    private final Progress progress;
    /** The binder reads it, so it holds the variables of the branch that is being followed. */
    private final Map<Integer, Expr> locals = new HashMap<>();

    /** Whether the function has ended by some point, and its result if so. */
    private record Exit(Expr ended, Expr result) {}

    private StoredFunctions(
            StoredFunction function, QueryBinder caller, Settings session, Relations relations, Progress progress) {
        this.function = function;
        this.relations = relations;
        this.progress = progress;
        settings = session.forRoutine(
                function.name().database(), SqlMode.parse(function.sqlMode()), function.connectionCollation());
        queries = caller.within(settings, relations, locals);
        expressions = queries.expressions();
    }

    static Expr call(
            StoredFunction function,
            List<Expr> arguments,
            QueryBinder caller,
            Settings settings,
            Relations relations,
            Progress progress) {
        if (function.body().isEmpty()) {
            throw QueryException.notSupported(
                    "the stored function " + function.name() + ", whose body the source account may not read");
        } else if (arguments.size() != function.parameters().size()) {
            throw QueryException.notSupported(
                    "the stored function " + function.name() + " with " + arguments.size() + " arguments");
        }
        return new StoredFunctions(function, caller, settings, relations, progress).run(arguments);
    }

    private Expr run(List<Expr> arguments) {
        Translator.checkMode(settings);
        for (Expr argument : arguments) {
            locals.put(
                    locals.size(),
                    stored(argument, function.parameters().get(locals.size()).type()));
        }
        List<Step> steps = BoundFrom.concat(RoutineParser.parse(function, settings), List.of(new Step.Fail()));
        Expr result = follow(steps).result();
        // It stays a call, whatever its body is: no function may take it for a column or a literal.
        return Expr.applied("stored function", List.of(result), results -> {
            Expr value = results.get(0)
                    .carriedBy(Sql.call("coalesce", results.get(0).carrier()))
                    .withNullable(true);
            return value.kind().isString() ? value.withText(Coercibility.LITERAL, value.ascii()) : value;
        });
    }

    private Exit follow(List<Step> steps) {
        List<Exit> exits = new ArrayList<>();
        for (Step step : steps) {
            Exit exit = progress.nested(() -> follow(step));
            if (exit.ended() != NEVER) {
                exits.add(0, exit);
            }
            if (exit.ended() == ALWAYS) {
                break;
            }
        }
        return exits.stream()
                .reduce((later, exit) -> new Exit(
                        either(exit.ended(), ALWAYS, later.ended()),
                        either(exit.ended(), exit.result(), later.result())))
                .orElse(new Exit(NEVER, Expr.NULL));
    }

    private Exit follow(Step step) {
        if (step instanceof Step.Return exit) {
            return new Exit(ALWAYS, stored(bind(exit.value()), function.returnType()));
        } else if (step instanceof Step.Branch branch) {
            return follow(branch);
        } else if (step instanceof Step.Declare declare) {
            locals.put(
                    declare.slot(),
                    stored(
                            bind(declare.initial()),
                            relations.type(declare.type(), function.name().database())));
        } else if (step instanceof Step.Assign assign) {
            locals.put(
                    assign.slot(),
                    stored(bind(assign.value()), local(assign.slot()).type()));
        } else if (step instanceof Step.SelectInto select) {
            selectInto(select);
        } else {
            Expr none = stored(Expr.NULL, function.returnType());
            return new Exit(
                    ALWAYS,
                    Expr.applied(
                            "failure", List.of(), unused -> none.withSql(Sql.when(refuse("ends in an error"), none))));
        }
        return new Exit(NEVER, Expr.NULL);
    }

    private Exit follow(Step.Branch branch) {
        Expr condition = Numbers.toBool(bind(branch.condition()));
        Map<Integer, Expr> before = Map.copyOf(locals);
        Exit then = follow(branch.then());
        Map<Integer, Expr> taken = Map.copyOf(locals);
        locals.putAll(before);
        Exit otherwise = follow(branch.otherwise());
        if (then.ended() != ALWAYS) {
            before.keySet()
                    .forEach(slot ->
                            locals.put(slot, either(condition, Objects.requireNonNull(taken.get(slot)), local(slot))));
        }
        return new Exit(
                either(condition, then.ended(), otherwise.ended()),
                either(condition, then.result(), otherwise.result()));
    }

    /** Without a row, the variables keep their values. */
    private void selectInto(Step.SelectInto select) {
        Supplier<Set<ColumnRef>> outer = progress.outerColumns();
        QueryBlock rows = queries.bind(select.query(), Scope.EMPTY).nested(progress.newAlias());
        if (rows.fields().size() != select.slots().size()) {
            throw QueryException.notSupported(
                    "the stored function " + function.name() + ", whose INTO does not match its query");
        }
        for (int i = 0; i < select.slots().size(); i++) {
            Expr old = local(select.slots().get(i));
            Expr found = stored(rows.values().get(i), old.type());
            String list = "(SELECT "
                    + Sql.when(
                            "count(*) > 1",
                            refuse("selects more than one row"),
                            "count(*) = 1",
                            "[first(" + found.sql() + ")]")
                    + rows.rest() + ")";
            Expr row = Expr.bool(list, true).withTerm(Subqueries.reading(outer.get(), List.of()));
            locals.put(
                    select.slots().get(i),
                    Expr.applied(
                            "INTO",
                            List.of(row, old),
                            parts -> plain(
                                    old,
                                    "coalesce(" + parts.get(0).sql() + ", ["
                                            + parts.get(1).sql() + "])[1]")));
        }
    }

    /** Both values have one type, or else one is the result of a branch that gives none. */
    private Expr either(Expr condition, Expr one, Expr other) {
        if (one == other || one.kind() == Kind.NULL || other.kind() == Kind.NULL) {
            return one.kind() == Kind.NULL ? other : one;
        }
        Expr choice =
                Expr.applied("choice", List.of(condition, one, other), parts -> plain(one, Sql.when(parts.toArray())));
        progress.wrote(choice.sql());
        return choice;
    }

    private static Expr plain(Expr shape, String sql) {
        return shape.kind() == Kind.BOOL ? Expr.bool(sql, true) : Expr.of(sql, shape.type(), true);
    }

    private Expr local(int slot) {
        return Objects.requireNonNull(locals.get(slot));
    }

    private Expr bind(Node node) {
        return expressions.bind(node, Scope.EMPTY);
    }

    private Expr stored(Expr value, ColumnType type) {
        if (value.isVolatile()) {
            throw QueryException.notSupported("a random value in the stored function " + function.name());
        }
        Expr stored = Assignments.stored(
                value, type, settings, "a value that does not fit its type in the stored function " + function.name());
        boolean same = value.kind() == stored.kind()
                && (value.kind() == Kind.INT
                        || (type instanceof ColumnType.Text text
                                && text.size() != ColumnType.Size.FIXED
                                && value.length() <= text.length()));
        // A format, a path or a LIMIT must stay a constant.
        return same && value.constant() != null ? stored.withConstant(value.constant()) : stored;
    }

    private String refuse(String what) {
        return RuntimeErrors.refuse("a call of the stored function " + function.name() + " that " + what);
    }
}
