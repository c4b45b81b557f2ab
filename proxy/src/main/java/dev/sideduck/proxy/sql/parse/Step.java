package dev.sideduck.proxy.sql.parse;

import java.util.List;

/** A statement in the body of a stored function. Variables go by their slots, of which the parameters have the first. */
public sealed interface Step {
    /** DECLARE of one variable, with its type as written. */
    record Declare(int slot, String type, Node initial) implements Step {}

    /** SET of one variable. */
    record Assign(int slot, Node value) implements Step {}

    /** SELECT ... INTO. */
    record SelectInto(Query query, List<Integer> slots) implements Step {}

    /** IF, or one WHEN of a CASE with the rest as its ELSE. */
    record Branch(Node condition, List<Step> then, List<Step> otherwise) implements Step {}

    /** RETURN. */
    record Return(Node value) implements Step {}

    /** What MySQL ends with an error: SIGNAL, or a CASE without a match. */
    record Fail() implements Step {}
}
