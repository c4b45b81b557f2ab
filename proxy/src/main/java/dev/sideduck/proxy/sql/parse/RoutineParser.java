package dev.sideduck.proxy.sql.parse;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.StoredFunction;
import dev.sideduck.mysql.syntax.TokenCursor;
import dev.sideduck.mysql.syntax.Tokens;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses the body of a stored function that has no loop, cursor or handler. */
public final class RoutineParser {
    private static final Set<String> ENDS = TokenCursor.words("END ELSE ELSEIF WHEN");

    private final TokenCursor in;
    private final QueryParser queries;
    private final String name;
    private int slots;

    private RoutineParser(StoredFunction function, Settings settings) {
        Tokens tokens = Tokens.of(function.body(), settings.syntax());
        queries = new QueryParser(tokens, settings);
        in = queries.cursor();
        name = function.name().toString();
        function.parameters().forEach(parameter -> declare(parameter.name()));
    }

    public static List<Step> parse(StoredFunction function, Settings settings) {
        RoutineParser parser = new RoutineParser(function, settings);
        List<Step> steps = parser.statement();
        parser.in.accept(";");
        parser.in.expectEnd();
        return steps;
    }

    private int declare(String variable) {
        queries.locals().put(variable.toLowerCase(Locale.ROOT), slots);
        return slots++;
    }

    private List<Step> statements() {
        List<Step> steps = new ArrayList<>();
        while (!ENDS.contains(in.keyword(0))) {
            steps.addAll(in.nested(this::statement));
            in.expect(";");
        }
        return steps;
    }

    private List<Step> statement() {
        if (in.peek(1).is(":")) {
            in.next();
            in.next();
        }
        if (in.accept("BEGIN")) {
            return block();
        } else if (in.accept("DECLARE")) {
            return declarations();
        } else if (in.accept("SET")) {
            return in.commaSeparated(this::assignment);
        } else if (in.accept("RETURN")) {
            return List.of(new Step.Return(queries.expression()));
        } else if (in.accept("IF")) {
            return closed("IF", branches("ELSEIF", null, List.of()));
        } else if (in.accept("CASE")) {
            Node subject = in.at("WHEN") ? null : queries.expression();
            in.expect("WHEN");
            return closed("CASE", branches("WHEN", subject, List.of(new Step.Fail())));
        } else if (in.accept("SIGNAL")) {
            while (!in.at(";")) {
                in.next();
            }
            return List.of(new Step.Fail());
        } else if (in.atQuery(0)) {
            return List.of(queries.selectInto());
        }
        throw refusal(in.keyword(0));
    }

    private List<Step> block() {
        Map<String, Integer> outer = Map.copyOf(queries.locals());
        List<Step> steps = statements();
        in.expect("END");
        if (in.atName()) {
            in.next();
        }
        queries.locals().clear();
        queries.locals().putAll(outer);
        return steps;
    }

    private List<Step> declarations() {
        List<String> names = in.commaSeparated(in::identifier);
        if (in.peek(0).isAny(Set.of("HANDLER", "CURSOR", "CONDITION"))) {
            throw refusal("a " + in.keyword(0));
        }
        String type = queries.typeUpTo(Set.of("DEFAULT", ";"));
        Node initial = in.accept("DEFAULT") ? queries.expression() : new Node.Literal(Value.NULL, null);
        return names.stream()
                .<Step>map(variable -> new Step.Declare(declare(variable), type, initial))
                .toList();
    }

    private Step assignment() {
        Integer slot = in.atName() ? queries.locals().get(in.name().toLowerCase(Locale.ROOT)) : null;
        if (slot == null) {
            throw refusal("SET of a session's variable");
        }
        in.expectOneOf(Set.of("=", ":="));
        return new Step.Assign(slot, queries.expression());
    }

    private List<Step> branches(String next, @Nullable Node subject, List<Step> unmatched) {
        Node test = queries.expression();
        in.expect("THEN");
        List<Step> then = statements();
        List<Step> otherwise = in.accept(next)
                ? in.nested(() -> branches(next, subject, unmatched))
                : in.accept("ELSE") ? statements() : unmatched;
        return List.of(new Step.Branch(subject == null ? test : Node.Call.of("=", subject, test), then, otherwise));
    }

    private List<Step> closed(String word, List<Step> steps) {
        in.expect("END", word);
        return steps;
    }

    private QueryException refusal(String construct) {
        return QueryException.notSupported("the stored function " + name + ", which has " + construct);
    }
}
