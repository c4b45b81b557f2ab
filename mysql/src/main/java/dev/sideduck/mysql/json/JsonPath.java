package dev.sideduck.mysql.json;

import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.sideduck.mysql.error.QueryException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A <a href="https://dev.mysql.com/doc/refman/8.4/en/json.html#json-path-syntax">path</a> such as {@code $.a[0].*}. */
public record JsonPath(List<Step> steps) {
    private static final int LONGEST_KEPT = 1024;
    private static final String NAME = "[\\p{L}\\p{Nl}_$][\\p{L}\\p{Nl}\\p{Mn}\\p{Mc}\\p{Nd}\\p{Pc}$\\u200C\\u200D]*+";
    private static final Pattern UNQUOTED = Pattern.compile(NAME);
    private static final String INDEX = "(\\d{1,9}|last(?: *- *\\d{1,9})?)";
    private static final Pattern STEP =
            Pattern.compile(" *+(?:\\. *+(?:(" + NAME + ")|(\"(?:[^\"\\\\]|\\\\.)*+\")|(\\*)(?!\\*))|\\[ *+(?:(\\*)|"
                    + INDEX + "(?: +to +" + INDEX + ")?) *+]|(\\*\\*)(?=[.\\[])) *+");
    private static final LoadingCache<String, JsonPath> PARSED =
            Caffeine.newBuilder().maximumSize(256).build(JsonPath::parse);

    /** One step of a path. */
    public sealed interface Step {}

    /** A null key stands for all. */
    public record Member(@Nullable String key) implements Step {}

    /** An index below zero counts from the end, where -1 is the last. */
    public record Cell(int index) implements Step {
        int in(int size) {
            return index < 0 ? size + index : index;
        }
    }

    /** Only {@code [*]} does not take what is no array for an array of itself. */
    public record Range(Cell first, Cell last, boolean wraps) implements Step {}

    /** A value and all within it. */
    public record Descendants() implements Step {}

    /** A key as a step of a path's text. */
    public static String member(String key) {
        return "." + (UNQUOTED.matcher(key).matches() ? key : JsonText.quoted(key));
    }

    public static JsonPath of(String text) {
        return text.length() <= LONGEST_KEPT ? PARSED.get(text) : parse(text);
    }

    private static JsonPath parse(String written) {
        String text = written.strip();
        List<Step> steps = new ArrayList<>();
        Matcher step = STEP.matcher(text);
        int at = 1;
        while (at < text.length() && step.region(at, text.length()).lookingAt()) {

            steps.add(step(step));
            at = step.end();
        }
        if (!text.startsWith("$") || at < text.length()) {
            throw QueryException.notSupported("the JSON path '" + text.substring(0, Math.min(40, text.length())) + "'");
        }
        return new JsonPath(List.copyOf(steps));
    }

    private static Step step(Matcher step) {
        if (step.group(2) != null) {
            return new Member(((Json.Text) JsonText.required(JsonText.parse(step.group(2)))).value());
        } else if (step.group(4) != null) {
            return new Range(new Cell(0), new Cell(-1), false);
        } else if (step.group(5) != null) {
            return step.group(6) == null
                    ? cell(step.group(5))
                    : new Range(cell(step.group(5)), cell(step.group(6)), true);
        }
        return step.group(7) != null ? new Descendants() : new Member(step.group(1));
    }

    private static Cell cell(String index) {
        int number = Integer.parseInt("0" + index.replaceAll("\\D", ""));
        return new Cell(index.startsWith("last") ? -1 - number : number);
    }

    /** Whether it can match at most once. */
    public boolean isSingle() {
        for (Step step : steps) {
            if (!(step instanceof Cell || (step instanceof Member member && member.key() != null))) {
                return false;
            }
        }
        return true;
    }

    public JsonPath single() {
        if (!isSingle()) {
            throw QueryException.notSupported("a JSON path with a wildcard in this function");
        }
        return this;
    }

    public Step last() {
        return steps.get(steps.size() - 1);
    }

    public JsonPath parent() {
        return new JsonPath(steps.subList(0, steps.size() - 1));
    }

    @Nullable
    public Json first(Json document) {
        List<Json> found = find(document);
        return found.isEmpty() ? null : found.get(0);
    }

    /** Each value once, in the order in which MySQL comes upon them. */
    public List<Json> find(Json document) {
        List<Json> found = List.of(document);
        for (Step step : steps) {
            List<Json> next = new ArrayList<>();
            found.forEach(value -> follow(step, value, next));
            if (next.size() > 1 && found.size() > 1) {
                Set<Json> seen = Collections.newSetFromMap(new IdentityHashMap<>());
                next.removeIf(value -> !seen.add(value));
            }
            found = next;
        }
        return found;
    }

    private static void follow(Step step, Json value, List<Json> found) {
        if (step instanceof Descendants) {
            found.add(value);
            value.children().forEach(child -> follow(step, child, found));
        } else if (step instanceof Member member) {
            if (value instanceof Json.Members object) {
                if (member.key() == null) {
                    found.addAll(object.members().values());
                } else if (object.members().get(member.key()) != null) {
                    found.add(object.members().get(member.key()));
                }
            }
        } else {
            Range range = step instanceof Cell cell ? new Range(cell, cell, true) : (Range) step;
            List<Json> elements = range.wraps() || value instanceof Json.Array
                    ? value.asArray().elements()
                    : List.of();
            int last = Math.min(elements.size() - 1, range.last().in(elements.size()));
            for (int i = Math.max(0, range.first().in(elements.size())); i <= last; i++) {
                found.add(elements.get(i));
            }
        }
    }
}
