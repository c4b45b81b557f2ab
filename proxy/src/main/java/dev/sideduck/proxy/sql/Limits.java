package dev.sideduck.proxy.sql;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.syntax.TokenCursor;

/** The sizes beyond which a query is refused, so that translating it takes bounded time, memory and stack. */
public final class Limits {

    private static final int STEPS = 2_000_000;
    private static final int COLUMNS = 4096;
    private static final long CHARACTERS = 32L << 20;

    private Limits() {}

    public static void checkNesting(int depth) {
        TokenCursor.checkNesting(depth);
    }

    public static void checkColumns(int count) {
        check(count <= COLUMNS, "a select list of more than " + COLUMNS + " columns");
    }

    /** Views and aliases can make a short query stand for a very long one. */
    public static void checkExpansion(int steps, long characters) {
        check(
                steps <= STEPS && characters <= CHARACTERS,
                "a query that is this large once its views and aliases are expanded");
    }

    private static void check(boolean within, String construct) {
        if (!within) {
            throw QueryException.notSupported(construct);
        }
    }
}
