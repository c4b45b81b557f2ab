package dev.sideduck.proxy.sql.function.json;

import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BIGINT;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BOOLEAN;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.VARCHAR;
import static dev.sideduck.proxy.sql.function.SqlFunction.MANY;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.json.Json;
import dev.sideduck.mysql.json.JsonPath;
import dev.sideduck.mysql.json.JsonScan;
import dev.sideduck.mysql.json.JsonText;
import dev.sideduck.proxy.sql.expr.Arguments;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.JavaFunction;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.proxy.sql.function.Call;
import dev.sideduck.proxy.sql.function.Family;
import dev.sideduck.proxy.sql.function.SqlFunction;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Functions that look into a JSON document. */
public final class JsonReading {
    private static final JavaFunction KEYS = JavaFunction.ofTexts(
                    "json_keys", VARCHAR, in -> JsonScan.keys(in.bytes(0)))
            .streaming();
    private static final JavaFunction LENGTH = JavaFunction.ofTexts(
                    "json_length", BIGINT, in -> JsonScan.size(in.bytes(0), 0))
            .streaming();
    private static final JavaFunction DEPTH =
            JavaFunction.ofTexts("json_depth", BIGINT, in -> depth(JsonArguments.json(in, 0)));
    private static final JavaFunction CONTAINS = JavaFunction.ofTexts("json_contains", BOOLEAN, JsonReading::contains);
    private static final JavaFunction CONTAINS_PATH =
            JavaFunction.ofTexts("json_contains_path", BOOLEAN, JsonReading::containsPath);
    private static final JavaFunction OVERLAPS = JavaFunction.ofTexts("json_overlaps", BOOLEAN, JsonReading::overlaps);
    private static final JavaFunction MEMBER = JavaFunction.ofTexts(
            "json_member",
            BOOLEAN,
            in -> JsonArguments.json(in, 1).asArray().elements().stream().anyMatch(JsonArguments.json(in, 0)::same));
    private static final JavaFunction VALID =
            JavaFunction.ofTexts("json_valid", BOOLEAN, in -> JsonText.isValid(in.text(0)));
    private static final JavaFunction PRETTY =
            JavaFunction.ofTexts("json_pretty", VARCHAR, in -> JsonScan.pretty(in.bytes(0)));

    public static final Family FAMILY = new Family(
            "Reading JSON",
            Stream.of(
                            SqlFunction.of("JSON_EXTRACT", 2, MANY, JsonExtraction::extract)
                                    .limitedBy(
                                            "Also written `->` and, unquoted, `->>`. With MariaDB, no JSON function is translated."),
                            SqlFunction.of("JSON_UNQUOTE", 1, 1, JsonExtraction::unquote),
                            SqlFunction.of("JSON_VALUE", 2, 4, JsonValueFunction::apply)
                                    .limitedBy(
                                            "Not RETURNING YEAR. Text that is returned as a number or a time must be in the usual form."),
                            SqlFunction.of("JSON_SEARCH", 3, MANY, JsonExtraction::search),
                            SqlFunction.of(
                                    "JSON_KEYS",
                                    1,
                                    2,
                                    call -> JsonArguments.result(KEYS.call(JsonExtraction.part(call, 1)))),
                            SqlFunction.of("JSON_LENGTH", 1, 2, JsonReading::length),
                            SqlFunction.of(
                                    "JSON_DEPTH", 1, 1, call -> integer(DEPTH.call(JsonArguments.document(call, 0)))),
                            SqlFunction.of(
                                    "JSON_CONTAINS",
                                    2,
                                    3,
                                    call -> Expr.bool(
                                            CONTAINS.call(
                                                    JsonExtraction.part(call, 2), JsonArguments.document(call, 1)),
                                            true)),
                            SqlFunction.of(
                                    "JSON_CONTAINS_PATH",
                                    3,
                                    MANY,
                                    call -> Expr.bool(
                                            CONTAINS_PATH.call(JsonArguments.documentsAndTexts(call, 1)), true)),
                            SqlFunction.of(
                                    "JSON_OVERLAPS",
                                    2,
                                    2,
                                    call -> Expr.bool(OVERLAPS.call(JsonArguments.documentsAndTexts(call, 2)), true)),
                            SqlFunction.of("MEMBER OF", 2, 2, JsonReading::member),
                            SqlFunction.of("JSON_TYPE", 1, 1, JsonTypes::type)
                                    .limitedBy(
                                            "The text of a stored number or date does not tell which type MySQL holds. Such a value is refused, except in a test against constants whose result does not depend on that."),
                            SqlFunction.of("JSON_VALID", 1, 1, JsonReading::valid),
                            SqlFunction.of(
                                    "JSON_PRETTY",
                                    1,
                                    1,
                                    call -> JsonArguments.textResult(
                                            PRETTY.call(JsonArguments.document(call, 0)), Integer.MAX_VALUE)))
                    .map(SqlFunction::unreserved)
                    .toList(),
            Stream.concat(
                            JsonExtraction.JAVA_FUNCTIONS.stream(),
                            Stream.of(
                                    JsonArguments.PARSE,
                                    JsonArguments.QUOTE,
                                    JsonArguments.OF_DOUBLE,
                                    JsonScalars.NUMBER,
                                    JsonTypes.TYPE,
                                    JsonValueFunction.CONVERTIBLE,
                                    KEYS,
                                    LENGTH,
                                    DEPTH,
                                    CONTAINS,
                                    CONTAINS_PATH,
                                    OVERLAPS,
                                    MEMBER,
                                    VALID,
                                    PRETTY))
                    .toList());

    private JsonReading() {}

    private static Expr integer(String sql) {
        return Expr.of(sql, Types.bigint(21), true);
    }

    /** Since 8.0.26 the path may have wildcards. */
    private static Expr length(Call call) {
        return integer(LENGTH.call(
                call.size() == 2 && call.settings().version() >= 80026
                        ? JsonExtraction.extract(call)
                        : JsonExtraction.part(call, 1)));
    }

    private static Expr member(Call call) {
        if (call.argument(0).kind().isTemporal()) {
            throw call.refusal("for a date or a time");
        }
        return Expr.bool(MEMBER.call(JsonArguments.scalar(call, 0), JsonArguments.document(call, 1)), true);
    }

    private static Expr valid(Call call) {
        call.onMySqlOnly();
        Expr value = call.argument(0);
        if (value.kind() == Kind.BYTES) {
            throw call.refusal("of a binary string");
        }
        return Expr.bool(
                value.kind() == Kind.TEXT
                        ? VALID.call(value)
                        : Sql.when(value.carrier() + " IS NOT NULL", value.kind() == Kind.JSON),
                true);
    }

    private static int depth(Json value) {
        int deepest = 0;
        for (Json child : value.children()) {
            deepest = Math.max(deepest, depth(child));
        }
        return 1 + deepest;
    }

    /** What JSON_CONTAINS looks for. Of an object, only the members that it names are taken apart. */
    private record Candidate(Json value, Map<JsonScan, Json> members) {
        static Candidate of(String text) {
            Json value = JsonText.read(text);
            Map<JsonScan, Json> members = new LinkedHashMap<>();
            if (value instanceof Json.Members object) {
                object.members()
                        .forEach((key, member) ->
                                members.put(new JsonScan(new JsonPath(List.of(new JsonPath.Member(key)))), member));
            }
            return new Candidate(value, members);
        }
    }

    private static boolean contains(Arguments in) {
        byte[] json = in.bytes(0);
        Candidate candidate = in.parsed(1, Candidate.class, Candidate::of);
        if (json[0] != '{' || candidate.members().isEmpty()) {
            return contains(JsonText.read(json), candidate.value(), in);
        }
        for (Map.Entry<JsonScan, Json> member : candidate.members().entrySet()) {
            int start = member.getKey().find(json);
            if (start == JsonScan.NOT_FOUND
                    || !contains(JsonScan.read(json, start, JsonScan.end(json, start)), member.getValue(), in)) {
                return false;
            }
        }
        return true;
    }

    private static boolean contains(Json target, Json candidate, Arguments in) {
        in.checkInterrupt();
        if (target instanceof Json.Members object) {
            if (!(candidate instanceof Json.Members sought)) {
                return false;
            }
            for (Map.Entry<String, Json> member : sought.members().entrySet()) {
                Json own = object.members().get(member.getKey());
                if (own == null || !contains(own, member.getValue(), in)) {
                    return false;
                }
            }
            return true;
        } else if (target instanceof Json.Array array) {
            for (Json sought : candidate.asArray().elements()) {
                int at = 0;
                List<Json> elements = array.elements();
                while (at < elements.size()
                        && !((elements.get(at) instanceof Json.Array || !(sought instanceof Json.Array))
                                && contains(elements.get(at), sought, in))) {
                    at++;
                }
                if (at == elements.size()) {
                    return false;
                }
            }
            return true;
        }
        return target.same(candidate);
    }

    static boolean isAll(String mode) {
        if (!mode.equalsIgnoreCase("one") && !mode.equalsIgnoreCase("all")) {
            throw QueryException.notSupported("a search of JSON for neither 'one' nor 'all'");
        }
        return mode.equalsIgnoreCase("all");
    }

    private static boolean containsPath(Arguments in) {
        boolean all = in.parsed(1, Boolean.class, JsonReading::isAll);
        byte[] document = in.bytes(0);
        for (int i = 2; i < in.size(); i++) {
            Object path = in.parsed(
                    i,
                    Object.class,
                    text -> JsonPath.of(text).isSingle() ? new JsonScan(JsonPath.of(text)) : JsonPath.of(text));
            boolean found = path instanceof JsonScan scan
                    ? scan.find(document) != JsonScan.NOT_FOUND
                    : ((JsonPath) path).first(JsonArguments.json(in, 0)) != null;
            if (found != all) {
                return found;
            }
        }
        return all;
    }

    private static boolean overlaps(Arguments in) {
        Json one = JsonArguments.json(in, 0);
        Json other = in.parsed(1, Json.class, JsonText::read);
        if (one instanceof Json.Members first && other instanceof Json.Members second) {
            return first.members().entrySet().stream()
                    .anyMatch(member -> Stream.ofNullable(second.members().get(member.getKey()))
                            .anyMatch(member.getValue()::same));
        }
        return one.asArray().elements().stream().anyMatch(element -> {
            in.checkInterrupt();
            return other.asArray().elements().stream().anyMatch(element::same);
        });
    }
}
