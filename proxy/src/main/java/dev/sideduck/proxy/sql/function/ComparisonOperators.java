package dev.sideduck.proxy.sql.function;

import static dev.sideduck.proxy.sql.function.SqlFunction.MANY;

import dev.sideduck.mysql.collation.Collator;
import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.proxy.sql.expr.Coercibility;
import dev.sideduck.proxy.sql.expr.Comparison;
import dev.sideduck.proxy.sql.expr.Comparison.Domain;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.JsonValues;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.QuotedNumbers;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.Strings;
import dev.sideduck.proxy.sql.expr.Types;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Comparisons of single values, and the operators that choose their collation. */
public final class ComparisonOperators {
    public static final Family FAMILY = new Family(
            "Comparison",
            List.of(
                    SqlFunction.of(
                                    "=, <=>, <>, <, <=, >, >=",
                                    2,
                                    2,
                                    call -> Comparison.compare(
                                            call.name(), call.argument(0), call.argument(1), call.settings()))
                            .limitedBy("A date is not compared with a time, or with a constant that is no date."),
                    SqlFunction.of(
                            "IN",
                            2,
                            MANY,
                            call -> call.size() == 2
                                            && call.argument(1).kind() == Kind.TEXT
                                            && call.argument(0).kind().isNumber()
                                    ? call.apply("=", call.argument(0), call.argument(1))
                                    : tested(call, ComparisonOperators::in)),
                    SqlFunction.of("BETWEEN", 3, 3, call -> tested(call, ComparisonOperators::between)),
                    SqlFunction.of("COLLATE", 1, 1, ComparisonOperators::collate)
                            .unreserved(),
                    SqlFunction.of(
                                    "BINARY",
                                    1,
                                    1,
                                    call -> Strings.toBytes(call.string(0))
                                            .withText(Coercibility.IMPLICIT, false)
                                            .withNumber(null)
                                            .withNullable(true))
                            .unreserved()),
            List.of());

    private ComparisonOperators() {}

    private static Expr tested(Call call, Function<Call, Expr> test) {
        return QuotedNumbers.tested(
                call.arguments(), call.settings(), operands -> test.apply(call.withArguments(operands)));
    }

    /** Each candidate is compared in the domain that it and the subject call for. */
    private static Expr in(Call call) {
        Expr subject = call.argument(0);
        if (subject.kind() == Kind.NULL) {
            return Expr.bool("CAST(NULL AS BOOLEAN)", true);
        }
        Set<Domain> domains = domains(call);
        if (domains.contains(Domain.JSON) && subject.kind() != Kind.JSON) {
            throw call.refusal("with JSON in its list");
        }
        return Expr.bool(
                domains.size() == 1
                        ? in(call, call.arguments())
                        : Sql.share(call.arguments(), shared -> in(call, shared)),
                call.anyNullable());
    }

    private static String in(Call call, List<Expr> operands) {
        Expr subject = operands.get(0);
        Map<Domain, List<Expr>> groups = new EnumMap<>(Domain.class);
        for (Expr candidate : operands.subList(1, operands.size())) {
            groups.computeIfAbsent(Comparison.domain(subject, candidate), domain -> new ArrayList<>(List.of(subject)))
                    .add(candidate);
        }
        List<String> tests = new ArrayList<>();
        groups.forEach((domain, group) -> {
            Function<Expr, String> key = Comparison.keys(domain, group, false, call.settings());
            tests.add(Sql.infix(
                    key.apply(subject),
                    "IN",
                    group.stream().skip(1).map(key).collect(Collectors.joining(", ", "(", ")"))));
        });
        return tests.size() == 1 ? tests.get(0) : "(" + String.join(" OR ", tests) + ")";
    }

    /** Here MySQL may put in a column that another condition makes equal, though only under its own collation. */
    private static void checkOneCollation(Call call) {
        long collations = call.arguments().stream()
                .filter(operand -> operand.kind() == Kind.TEXT
                        && operand.isColumn()
                        && operand.coercibility() == Coercibility.IMPLICIT)
                .map(Expr::collation)
                .distinct()
                .count();
        if (collations > 1) {
            throw call.refusal("with columns of several collations and no COLLATE");
        }
    }

    private static Set<Domain> domains(Call call) {
        checkOneCollation(call);
        Set<Domain> domains = EnumSet.noneOf(Domain.class);
        call.arguments().stream().skip(1).forEach(other -> domains.add(Comparison.domain(call.argument(0), other)));
        return domains;
    }

    /** All three operands share one domain. */
    private static Expr between(Call call) {
        if (call.argument(0).kind() == Kind.NULL) {
            return Expr.bool("CAST(NULL AS BOOLEAN)", true);
        }
        if (call.arguments().stream().anyMatch(value -> value.kind() == Kind.JSON)
                && call.arguments().stream().noneMatch(value -> value.kind().isTemporal())) {
            return between(call.withArguments(JsonValues.asPlain(call.arguments(), call.settings())));
        }
        Set<Domain> domains = domains(call);
        boolean temporal =
                call.arguments().stream().anyMatch(operand -> operand.kind().isTemporal());
        if (domains.contains(Domain.JSON) || (temporal && domains.size() > 1)) {
            throw call.refusal("with JSON, or with times and other values");
        }
        Domain domain = domains.size() == 1 ? domains.iterator().next() : Domain.DOUBLE;
        Function<Expr, String> key = Comparison.keys(domain, call.arguments(), true, call.settings());
        if (domain == Domain.STRING
                && call.argument(1).constant() != null
                && call.argument(2).constant() != null
                && call.argument(0).coercibility().compareTo(Coercibility.LITERAL) < 0
                && call.arguments().stream()
                        .skip(1)
                        .allMatch(end -> end.coercibility() == Coercibility.LITERAL && end.kind() == Kind.TEXT)) {
            return Expr.bool(
                    Sql.shareOrRepeat(
                            call.argument(0),
                            call.arguments(),
                            v -> Sql.infix(
                                    call.apply(">=", v.get(0), v.get(1)), "AND", call.apply("<=", v.get(0), v.get(2)))),
                    call.anyNullable());
        }
        String range = key.apply(call.argument(1)) + " AND " + key.apply(call.argument(2));
        return Expr.bool(Sql.infix(key.apply(call.argument(0)), "BETWEEN", range), call.anyNullable());
    }

    private static Expr collate(Call call) {
        Expr string = call.string(0);
        Collation collation = new Collation(call.words().get(0));
        if (!collation.charset().equals(string.collation().charset())) {
            throw call.refusal(
                    collation.name() + " on a value in " + string.collation().charset());
        }
        if (string.kind() == Kind.TEXT) {
            Collator.of(collation);
        }
        return string.withType(Types.string(string.length(), collation))
                .withText(Coercibility.EXPLICIT, string.ascii());
    }
}
