package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.syntax.Syntax;
import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.mysql.syntax.TokenCursor;
import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** What the server and the session's settings make of a statement's words. */
record LoggedSession(SourceServer server, LoggedStatement statement) {
    private static final Set<String> FULL_UNICODE = Set.of("utf8mb4", "utf16", "utf16le", "utf32");
    private static final Charset LATIN1 = Charset.forName("windows-1252");

    boolean has(String flag) {
        return statement.sqlMode().has(flag);
    }

    Syntax syntax() {
        return new Syntax(server.mariaDb(), server.version(), statement.sqlMode());
    }

    /** A cursor over some of the statement's tokens. */
    TokenCursor cursor(List<Token> tokens) {
        return new TokenCursor(statement.sql(), tokens);
    }

    /** Empty if the session had none. */
    String defaultDatabase() {
        return statement.defaultDatabase() == null ? "" : server.trackedName(statement.defaultDatabase());
    }

    TableName tableName(TokenCursor cursor) {
        return tableName(cursor, defaultDatabase());
    }

    TableName tableName(TokenCursor cursor, String database) {
        cursor.accept(".");
        String first = server.trackedName(cursor.identifier());
        return cursor.accept(".")
                ? new TableName(first, server.trackedName(cursor.identifier()))
                : new TableName(database, first);
    }

    List<TableName> tableNames(TokenCursor cursor) {
        return cursor.commaSeparated(() -> tableName(cursor));
    }

    /** Whether a value that does not fit would have failed the statement, where it is otherwise changed. */
    boolean isStrictFor(String engine) {
        return has("STRICT_ALL_TABLES") || (has("STRICT_TRANS_TABLES") && engine.equals("InnoDB"));
    }

    void requireMySqlTypes() {
        if (has("MAXDB") || (server.mariaDb() && has("ORACLE")) || has("EMPTY_STRING_IS_NULL")) {
            throw new NotInPlaceException("it was defined in an SQL mode that imitates another database");
        }
    }

    boolean hasExplicitTimestampDefaults() {
        Boolean logged = statement.explicitDefaultsForTimestamp();
        return logged != null
                ? logged
                : server.variable("explicit_defaults_for_timestamp", "ON").equals("ON");
    }

    /** The server writes CREATE TABLE ... SELECT anew, in this layout and with the dictionary's inexact values. */
    boolean mayBeWrittenByServer() {
        return statement.sql().startsWith("CREATE ") && statement.sql().contains(" (\n  `");
    }

    /** The session's zone, if it was logged and Java knows it. */
    Optional<ZoneId> zone() {
        String name = statement.timeZone();
        if (name == null || name.equals("SYSTEM")) {
            return server.variable("time_zone", "").equals(name) ? Optional.of(server.zone()) : Optional.empty();
        }
        try {
            return Optional.of(ZoneId.of(name));
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }

    Collation collation(CharsetSpec spec, Supplier<Collation> inherited) {
        String charset = spec.charset().equals("utf8") ? meaningOfUtf8() : spec.charset();
        boolean inherits = charset.isEmpty() || charset.equals("default");
        if (!spec.collation().isEmpty() && !spec.collation().equals("default")) {
            // MariaDB's newer collations take their character set from the context.
            String prefix = inherits && spec.collation().startsWith("uca")
                    ? inherited.get().charset()
                    : charset;
            return known(
                    spec.collation().startsWith("uca")
                            ? prefix + "_" + spec.collation()
                            : spec.collation().replaceFirst("^utf8_", meaningOfUtf8() + "_"));
        }
        if (inherits && !spec.binary() && spec.collation().isEmpty()) {
            return inherited.get();
        }
        charset = inherits ? inherited.get().charset() : charset;
        if (spec.binary() && !charset.equals("binary")) {
            return known(charset + "_bin");
        }
        return defaultCollation(charset);
    }

    private Collation defaultCollation(String charset) {
        Map<String, Collation> logged = statement.defaultCollations();
        if (logged != null && logged.containsKey(charset)) {
            return known(logged.get(charset).name());
        }
        // What the session's character_set_collations leaves out is the built-in default, whatever the global one says.
        if (logged != null && server.variable("character_set_collations", "").contains(charset + "=")) {
            return known(charset.matches("utf.*|ucs2") ? charset + "_general_ci" : "");
        }
        return known(server.defaultCollations()
                .getOrDefault(charset, new Collation(""))
                .name());
    }

    private String meaningOfUtf8() {
        return server.mariaDb()
                        && server.version() >= 100601
                        && !server.variable("old_mode", "").contains("UTF8_IS_UTF8MB3")
                ? "utf8mb4"
                : "utf8mb3";
    }

    private Collation known(String name) {
        Collation collation = new Collation(name);
        if (!server.collations().containsValue(collation)) {
            throw new NotInPlaceException("it uses a collation that the source does not list");
        }
        return collation;
    }

    /** Whether a string is sure to reach a column of this collation as the very characters that we read. */
    boolean arrivesIntact(Literal.Chars chars, Collation collation) {
        String connection = statement.connectionCollation().charset();
        String written = chars.charset().isEmpty() ? connection : chars.charset();
        if (written.matches("ucs2|utf16.*|utf32|swe7") || collation.charset().equals("swe7")) {
            return false;
        }
        if (chars.text().chars().allMatch(c -> c < 0x80)) {
            return !written.equals("binary")
                    || bytesPerCharacter(collation) == 1
                    || collation.charset().startsWith("utf8");
        }
        return !chars.text().contains("\uFFFD")
                && (written.equals(connection) || (written.startsWith("utf8") && connection.startsWith("utf8")))
                && holds(written.equals("utf8") ? "utf8mb3" : written, chars.text())
                && holds(collation.charset(), chars.text());
    }

    private static boolean holds(String charset, String text) {
        return switch (charset) {
            case "utf8mb3", "ucs2" -> text.codePoints().allMatch(Character::isBmpCodePoint);
            case "latin1" -> LATIN1.newEncoder().canEncode(text);
            default -> FULL_UNICODE.contains(charset);
        };
    }

    static int bytesPerCharacter(Collation collation) {
        return switch (collation.charset()) {
            case "utf8mb4", "utf16", "utf16le", "utf32", "gb18030" -> 4;
            case "utf8mb3", "ujis", "eucjpms" -> 3;
            case "ucs2", "big5", "cp932", "euckr", "gb2312", "gbk", "sjis" -> 2;
            default -> 1;
        };
    }
}
