package dev.sideduck.proxy.sql.query;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.expr.Coercibility;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Numbers;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.Strings;
import dev.sideduck.proxy.sql.expr.Term;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.proxy.sql.function.Volatiles;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The user variables of one query. MySQL types each use of one before the query runs: by the value that the session has, or
 * else as a string. So {@code @n := @n + 1} is a DOUBLE unless an earlier statement has set {@code @n}.
 */
final class QueryVariables {
    private static final Set<String> ARITHMETIC = Set.of("+", "-", "*", "/", "MOD");
    private static final Set<String> COMPARISONS = Set.of("=", "<=>", "<>", "<", "<=", ">", ">=");

    private final Volatiles volatiles;
    private final Settings settings;
    /** What the selects that are bound so far leave in each variable. */
    private final Map<String, Result> assigned = new LinkedHashMap<>();

    private final Set<String> read = new HashSet<>();
    /** Those that are read before anything has set them. They take their type from the operand beside them. */
    private final Set<String> untyped = new HashSet<>();

    /** A value that a query of one row selects, with that query's WITH and all from its FROM on. */
    record Result(Expr value, String with, String from) {
        Expr asSubquery() {
            return with.isEmpty() && from.isEmpty()
                    ? value
                    : value.carriedBy("(" + with + "SELECT " + value.carrier() + from + ")")
                            .withTerm(new Term.Subselect(Set.of()));
        }
    }

    QueryVariables(Volatiles volatiles, Settings settings) {
        this.volatiles = volatiles;
        this.settings = settings;
    }

    /** A use outside the select list that assigns it. */
    Expr read(String name) {
        read.add(name);
        return assigned.containsKey(name) ? read(name, current(name), false) : ofSession(name);
    }

    Expr current(String name) {
        return assigned.containsKey(name) ? assigned.get(name).asSubquery() : ofSession(name);
    }

    private Expr ofSession(String name) {
        return stored(Constants.of(volatiles.session().userVariable(name), settings));
    }

    void noteReadFirst(Set<String> names) {
        names.stream()
                .filter(name ->
                        !assigned.containsKey(name) && !volatiles.session().hasUserVariable(name))
                .forEach(untyped::add);
        if (!untyped.isEmpty() && (settings.mariaDb() || settings.version() < 80022)) {
            // These servers may take it for a constant NULL.
            throw QueryException.notSupported("reading @" + untyped.iterator().next() + " before anything has set it");
        }
    }

    void assign(String name, Result value) {
        volatiles.markSingleUse();
        if (read.contains(name)) {
            throw QueryException.notSupported("reading @" + name + " outside the select list that assigns it");
        }
        assigned.put(name, value);
    }

    /** Binds a query with common tables, and gives their definitions to the values that it leaves behind. */
    QueryBlock within(Supplier<QueryBlock> query) {
        Map<String, Result> before = new HashMap<>(assigned);
        QueryBlock rows = query.get();
        assigned.replaceAll((name, result) ->
                result.equals(before.get(name)) || result.asSubquery().isScalar()
                        ? result
                        : result.with().isEmpty()
                                ? new Result(result.value(), rows.with(), result.from())
                                : new Result(result.asSubquery(), rows.with(), ""));
        return rows;
    }

    /** One row with the last value of each variable that was assigned. Those of one SELECT share its subquery. */
    QueryBlock results(Progress progress) {
        Map<List<String>, List<Field>> bySelect = new LinkedHashMap<>();
        assigned.forEach((name, result) -> bySelect.computeIfAbsent(
                        List.of(result.with(), result.from()), absent -> new ArrayList<>())
                .add(new Field(name, result.value(), null)));
        List<Field> fields = new ArrayList<>();
        StringJoiner from = new StringJoiner(", ", " FROM ", "");
        bySelect.forEach((clauses, values) -> {
            QueryBlock row =
                    new QueryBlock(clauses.get(0), values, clauses.get(1), RowOrder.NONE, false, false, List.of());
            String alias = progress.newAlias();
            fields.addAll(row.fieldsOf(alias));
            from.add("(" + row.selectCarriers() + ") AS " + alias);
        });
        return QueryBlock.of(fields, from.toString(), RowOrder.NONE);
    }

    /** A variable holds a BIGINT, a DECIMAL, a DOUBLE or a string. */
    Expr stored(Expr value) {
        Expr held = switch (value.kind()) {
            case NULL -> value.withConstant(null);
            case BOOL, INT -> Numbers.toNumber(value).withType(Types.bigint(value.precision() + 1, value.unsigned()));
            case DECIMAL -> value;
            case DOUBLE -> Expr.of(value.sql(), Types.DOUBLE, true).withConstant(value.constant());
            default -> Strings.toString(value, settings.collation()).withNumber(null);
        };
        return (held.kind().isString() ? held.withText(coercibility(), held.ascii()) : held).withNullable(true);
    }

    /** @param reassigned whether the value is from an assignment further left, whose collation then holds */
    Expr read(String name, Expr value, boolean reassigned) {
        Function<List<Expr>, Expr> emit = values -> converted(name, values.get(0), reassigned);
        return emit.apply(List.of(value))
                .withTerm(new Term.Application(RowAssignments.READ, List.of(value), List.of(name), emit));
    }

    private Expr converted(String name, Expr value, boolean reassigned) {
        Expr declared = ofSession(name);
        if (value.kind() == Kind.NULL || !declared.kind().isNumber()) {
            return asString(name, value, reassigned);
        } else if (declared.kind() == Kind.DOUBLE) {
            return Numbers.toDouble(value);
        } else if (value.kind() == Kind.INT || (value.kind() == Kind.DECIMAL && declared.kind() == Kind.DECIMAL)) {
            return declared.kind() == Kind.INT ? value : ParameterTypes.widest(value);
        }
        String integer = Sql.let(
                Numbers.toNumber(value),
                number -> Sql.unless(
                        number + " <> trunc(" + number + ")",
                        "a fraction in @" + name + ", which began as another type",
                        Sql.cast(number, "BIGINT")));
        if (declared.kind() == Kind.DECIMAL || !value.kind().isNumber()) {
            throw QueryException.notSupported("a " + value.kind() + " value in @" + name + ", which began as a number");
        }
        return Expr.of(integer, Types.bigint(21), true);
    }

    private Expr asString(String name, Expr value, boolean reassigned) {
        Expr initial = current(name);
        Expr string = value.kind() == Kind.NULL ? value : Strings.toString(value, settings.collation());
        if (string.kind() != Kind.TEXT) {
            return string;
        } else if (untyped.contains(name) && !reassigned) {
            return string.withText(Coercibility.LITERAL, string.ascii());
        } else if (!reassigned && (initial.kind() == Kind.NULL || initial.kind() == Kind.BYTES)) {
            // Beside a column to which it yields, MariaDB reads the bytes as text.
            return coercibility() == Coercibility.IMPLICIT
                    ? Strings.toBytes(string).withText(Coercibility.IMPLICIT, false)
                    : string.withType(Types.string(string.length(), new Collation("utf8mb4_nopad_bin")))
                            .withText(coercibility(), string.ascii());
        }
        Collation collation = reassigned || initial.kind() != Kind.TEXT ? string.collation() : initial.collation();
        return string.withType(Types.string(string.length(), collation)).withText(coercibility(), string.ascii());
    }

    /** From 11.6.2, a variable of MariaDB yields to a column. */
    private Coercibility coercibility() {
        return settings.mariaDb() && settings.version() >= 110602 ? Coercibility.SYSTEM : Coercibility.IMPLICIT;
    }

    /** Arithmetic and comparisons ask a variable for a number of their own kind, whatever its type. */
    List<Expr> operands(String function, List<Expr> arguments) {
        boolean arithmetic = ARITHMETIC.contains(function);
        if (function.equals("IFNULL") || function.equals("COALESCE")) {
            return arguments.stream()
                    .map(argument ->
                            isUntyped(argument) ? argument.term().arguments().get(0) : argument)
                    .toList();
        } else if (arguments.size() != 2 || !(arithmetic || COMPARISONS.contains(function))) {
            return arguments;
        }
        return List.of(
                operand(arguments.get(0), arguments.get(1), arithmetic),
                operand(arguments.get(1), arguments.get(0), arithmetic));
    }

    private Expr operand(Expr own, Expr other, boolean arithmetic) {
        if (!(own.term() instanceof Term.Application use && use.name().equals(RowAssignments.READ))) {
            return own;
        }
        Expr value = use.arguments().get(0);
        if (value.kind() == Kind.NULL && isUntyped(own) && other.kind() == Kind.INT) {
            return Expr.applied(
                    "integer", List.of(value), unused -> Expr.of("CAST(NULL AS BIGINT)", Types.bigint(21), true));
        } else if (!value.kind().isNumber() || !(arithmetic || other.kind().isNumber())) {
            return own;
        } else if (own.kind().isString()) {
            return isUntyped(own)
                    ? value
                    : Expr.applied("double", List.of(value), values -> Numbers.toDouble(values.get(0)));
        }
        return own.kind() == Kind.INT && other.kind() == value.kind() ? value : own;
    }

    private boolean isUntyped(Expr value) {
        return value.term() instanceof Term.Application use
                && use.name().equals(RowAssignments.READ)
                && untyped.contains(use.words().get(0));
    }
}
