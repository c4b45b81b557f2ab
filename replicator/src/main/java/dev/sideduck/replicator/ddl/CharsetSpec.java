package dev.sideduck.replicator.ddl;

/**
 * The character set and collation that a definition names, in lower case, or empty where it names none.
 *
 * @param binary whether the BINARY attribute asks for the character set's binary collation
 */
record CharsetSpec(String charset, String collation, boolean binary) {
    static final CharsetSpec NONE = new CharsetSpec("", "", false);

    CharsetSpec withCharset(String name) {
        return new CharsetSpec(name, collation, binary);
    }

    CharsetSpec withCollation(String name) {
        return new CharsetSpec(charset, name, binary);
    }
}
