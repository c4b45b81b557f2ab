package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.syntax.TokenCursor;
import java.util.Locale;

/**
 * The character set and collation that a definition names, in lower case, or empty where it names none.
 *
 * @param binary whether the BINARY attribute asks for the character set's binary collation
 */
record CharsetSpec(String charset, String collation, boolean binary) {
    static final CharsetSpec NONE = new CharsetSpec("", "", false);

    /** Moves past CHARACTER SET in any of its spellings. */
    static boolean acceptKeyword(TokenCursor in) {
        return in.accept("CHARSET") || in.accept("CHARACTER", "SET") || in.accept("CHAR", "SET");
    }

    static String readName(TokenCursor in) {
        in.accept("=");
        return in.identifierOrString().toLowerCase(Locale.ROOT);
    }

    CharsetSpec withCharset(String name) {
        return new CharsetSpec(name, collation, binary);
    }

    CharsetSpec withCollation(String name) {
        return new CharsetSpec(charset, name, binary);
    }
}
