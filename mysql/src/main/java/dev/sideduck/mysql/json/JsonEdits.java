package dev.sideduck.mysql.json;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Changes to a document. Each takes a path without wildcards, changes the document in place and gives its root. */
public final class JsonEdits {
    private JsonEdits() {}

    /** Replaces the value at the path, or adds it if only the last step is missing. */
    public static Json put(Json document, JsonPath path, Json value) {
        if (path.steps().isEmpty()) {
            return value;
        }
        Json parent = path.parent().first(document);
        JsonPath.Step last = path.last();
        if (parent instanceof Json.Members object && last instanceof JsonPath.Member member) {
            object.members().put(Objects.requireNonNull(member.key()), value);
        } else if (parent != null && last instanceof JsonPath.Cell cell) {
            List<Json> elements = parent.asArray().elements();
            int index = cell.in(elements.size());
            boolean exists = index >= 0 && index < elements.size();
            if (exists) {
                elements.set(index, value);
            } else {
                elements.add(index < 0 ? 0 : elements.size(), value);
            }
            return parent instanceof Json.Array
                    ? document
                    : put(document, path.parent(), exists ? value : new Json.Array(elements));
        }
        return document;
    }

    public static Json append(Json document, JsonPath path, Json value) {
        Json found = path.first(document);
        if (found == null) {
            return document;
        }
        Json.Array array = found.asArray();
        array.elements().add(value);
        return put(document, path, array);
    }

    public static Json merge(Json first, Json second) {
        if (first instanceof Json.Members object && second instanceof Json.Members other) {
            other.members().forEach((key, value) -> object.members().merge(key, value, JsonEdits::merge));
            return object;
        }
        Json.Array array = first.asArray();
        array.elements().addAll(second.asArray().elements());
        return array;
    }

    public static Json patch(Json target, Json patch) {
        if (!(patch instanceof Json.Members changes)) {
            return patch;
        }
        Json.Members result = target instanceof Json.Members object ? object : new Json.Members();
        changes.members()
                .forEach((key, value) -> result.members()
                        .compute(
                                key,
                                (same, old) -> value.equals(Json.Literal.NULL)
                                        ? null
                                        : patch(old == null ? Json.Literal.NULL : old, value)));
        return result;
    }

    /** Adds an element before the one at the path, or a member. Null if the path leads to no such place. */
    public static @Nullable Json insert(Json document, JsonPath path, Json value) {
        Json parent = path.steps().isEmpty() ? null : path.parent().first(document);
        if (parent instanceof Json.Array array && path.last() instanceof JsonPath.Cell cell) {
            int size = array.elements().size();
            array.elements().add(Math.max(0, Math.min(size, cell.in(size))), value);
            return document;
        }
        return parent instanceof Json.Members && path.last() instanceof JsonPath.Member
                ? put(document, path, value)
                : null;
    }

    /** Null if the path leads to no element or member. */
    public static @Nullable Json remove(Json document, JsonPath path) {
        Json parent = path.steps().isEmpty() || path.first(document) == null
                ? null
                : path.parent().first(document);
        if (parent instanceof Json.Members object && path.last() instanceof JsonPath.Member member) {
            object.members().remove(member.key());
        } else if (parent instanceof Json.Array array && path.last() instanceof JsonPath.Cell cell) {
            array.elements().remove(cell.in(array.elements().size()));
        } else {
            return null;
        }
        return document;
    }
}
