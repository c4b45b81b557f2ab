package dev.sideduck.proxy.sql.function.json;

import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BOOLEAN;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.VARCHAR;

import dev.sideduck.mysql.collation.Collator;
import dev.sideduck.mysql.collation.LikePattern;
import dev.sideduck.mysql.json.Json;
import dev.sideduck.mysql.json.JsonPath;
import dev.sideduck.mysql.json.JsonScan;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.expr.Arguments;
import dev.sideduck.proxy.sql.expr.Coercibility;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.JavaFunction;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.StoredPaths;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.proxy.sql.function.Call;
import dev.sideduck.replicator.DuckSql;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The functions that take values out of a document. One path without wildcards is followed through the bytes. */
final class JsonExtraction {
    private static final JavaFunction AT = JavaFunction.of(
                    "json_at", VARCHAR, List.of(VARCHAR, VARCHAR, BOOLEAN), in -> {
                        byte[] json = in.bytes(0);
                        int start = in.parsed(1, JsonScan.class, path -> new JsonScan(JsonPath.of(path)))
                                .find(json);
                        if (start == JsonScan.NOT_FOUND) {
                            return null;
                        }
                        int end = JsonScan.end(json, start);
                        return in.bool(2) ? JsonScan.unquoted(json, start, end) : Arrays.copyOfRange(json, start, end);
                    })
            .streaming();
    private static final JavaFunction EXTRACT = JsonArguments.function("json_extract", JsonExtraction::extract);
    private static final JavaFunction UNQUOTE = JavaFunction.of("json_unquote", VARCHAR, List.of(VARCHAR), in -> {
                byte[] text = in.bytes(0);
                return JsonScan.unquoted(text, 0, text.length);
            })
            .streaming();
    private static final JavaFunction SEARCH = JsonArguments.function("json_search", JsonExtraction::search);

    static final List<JavaFunction> JAVA_FUNCTIONS = List.of(AT, EXTRACT, UNQUOTE, SEARCH);

    private static final Pattern PLAIN_START = Pattern.compile("\\$(\\.\\w++(?=[.\\[]))++");

    private JsonExtraction() {}

    /** The first argument, or the part of it that an optional path without wildcards names. */
    static String part(Call call, int pathIndex) {
        String document = JsonArguments.document(call, 0);
        Expr stored = call.size() > pathIndex ? StoredPaths.find(call.argument(0), call.argument(pathIndex)) : null;
        return stored != null
                ? stored.sql()
                : call.size() > pathIndex ? AT.call(document, JsonArguments.text(call, pathIndex), false) : document;
    }

    static Expr extract(Call call) {
        if (call.size() == 2
                && call.argument(1).constant() instanceof Value.Text path
                && !JsonPath.of(path.value()).isSingle()) {
            // The members before the wildcard are found without taking the document apart.
            Matcher start = PLAIN_START.matcher(path.value());
            if (start.lookingAt()) {
                String part = AT.call(JsonArguments.document(call, 0), DuckSql.string(start.group()), false);
                return JsonArguments.result(
                        EXTRACT.call(part, DuckSql.string("$" + path.value().substring(start.end()))));
            }
        }
        return JsonArguments.result(
                hasOnePath(call.arguments()) ? part(call, 1) : EXTRACT.call(JsonArguments.documentsAndTexts(call, 1)));
    }

    private static boolean hasOnePath(List<Expr> arguments) {
        return arguments.size() == 2
                && arguments.get(1).constant() instanceof Value.Text path
                && JsonPath.of(path.value()).isSingle();
    }

    private static @Nullable Json extract(Arguments in) {
        Json document = JsonArguments.json(in, 0);
        List<Json> found = find(document, in, 1);
        return found.isEmpty()
                ? null
                : in.size() == 2 && JsonArguments.path(in, 1).isSingle() ? found.get(0) : new Json.Array(found);
    }

    /** {@code document->>path} is one call. */
    static Expr unquote(Call call) {
        call.onMySqlOnly();
        Expr value = call.argument(0);
        if (value.kind() != Kind.JSON && value.kind() != Kind.TEXT && value.kind() != Kind.NULL) {
            throw call.refusal("of a " + value.kind() + " value");
        }
        List<Expr> inner = value.term().arguments();
        boolean extracted = value.calls(Set.of("JSON_EXTRACT"))
                && value.isScalar()
                && hasOnePath(inner)
                && StoredPaths.of(value) == null;
        return JsonArguments.textResult(
                extracted
                        ? AT.call(JsonArguments.document(call.withArguments(inner), 0), inner.get(1), true)
                        : UNQUOTE.call(call.string(0)),
                value.length());
    }

    static Expr search(Call call) {
        String escape = call.size() < 4 || call.argument(3).kind() == Kind.NULL
                ? "\\"
                : call.argument(3).constant() instanceof Value.Text text ? text.value() : "??";
        if (escape.length() > 1 || call.argument(2).coercibility() == Coercibility.EXPLICIT) {
            throw call.refusal("with COLLATE, or an escape that is not one constant character");
        }
        List<Object> arguments = new ArrayList<>(
                List.of(JsonArguments.documentsAndTexts(call, 1)).subList(0, 3));
        arguments.add(DuckSql.string(escape));
        IntStream.range(4, call.size()).forEach(i -> arguments.add(JsonArguments.text(call, i)));
        return JsonArguments.result(SEARCH.call(arguments.toArray()));
    }

    private static @Nullable Json search(Arguments in) {
        LikePattern.Collated pattern = in.parsed(
                2,
                LikePattern.Collated.class,
                text -> new LikePattern(
                                text,
                                in.text(3).isEmpty()
                                        ? LikePattern.NO_ESCAPE
                                        : in.text(3).charAt(0))
                        .under(Collator.of(Types.JSON_COLLATION)));
        boolean all = in.parsed(1, Boolean.class, JsonReading::isAll);
        if (in.size() == 4 && !JsonScan.anyString(in.bytes(0), text -> pattern.matches(text, in::checkInterrupt))) {
            return null;
        }
        Json document = JsonArguments.json(in, 0);
        List<Json> matches = new ArrayList<>(0);
        for (Json root : in.size() == 4 ? List.of(document) : find(document, in, 4)) {
            collect(root, text -> pattern.matches(text.getBytes(StandardCharsets.UTF_8), in::checkInterrupt), matches);
        }
        if (matches.isEmpty()) {
            return null;
        }
        IdentityHashMap<Json, String> paths = new IdentityHashMap<>();
        matches.forEach(match -> paths.put(match, ""));
        name(document, () -> "$", paths);
        List<Json> found = matches.stream()
                .map(paths::get)
                .distinct()
                .limit(all ? Long.MAX_VALUE : 1)
                .<Json>map(Json.Text::new)
                .toList();
        return found.size() == 1 ? found.get(0) : new Json.Array(found);
    }

    /** What the paths find that the arguments from {@code first} on are. */
    private static List<Json> find(Json document, Arguments in, int first) {
        List<Json> found = new ArrayList<>();
        for (int i = first; i < in.size(); i++) {
            found.addAll(JsonArguments.path(in, i).find(document));
        }
        return found;
    }

    private static void collect(Json value, Predicate<String> test, List<Json> matches) {
        if (value instanceof Json.Text text && test.test(text.value())) {
            matches.add(value);
        }
        for (Json child : value.children()) {
            collect(child, test, matches);
        }
    }

    /** Gives its path to each value that the map has. */
    private static void name(Json value, Supplier<String> path, IdentityHashMap<Json, String> paths) {
        if (value instanceof Json.Members object) {
            object.members().forEach((key, member) -> name(member, () -> path.get() + JsonPath.member(key), paths));
        } else if (value instanceof Json.Array array) {
            for (int i = 0; i < array.elements().size(); i++) {
                int index = i;
                name(array.elements().get(i), () -> path.get() + "[" + index + "]", paths);
            }
        } else if (paths.containsKey(value)) {
            paths.put(value, path.get());
        }
    }
}
