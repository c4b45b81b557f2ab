package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.mysql.syntax.TokenCursor;
import java.util.List;
import java.util.Set;

/** Parses a data type, with the sign and character set that belong to it. */
record TypeParser(TokenCursor in) {
    ColumnSpec.Type type() {
        boolean national = in.accept("NATIONAL") || in.at("NCHAR") || in.at("NVARCHAR");
        String name = name();
        List<Long> sizes = List.of();
        List<Literal> labels = List.of();
        if (name.equals("ENUM") || name.equals("SET")) {
            labels = in.parenthesized(() -> in.commaSeparated(() -> Literal.read(in)));
        } else if (in.at("(")) {
            sizes = in.parenthesized(
                    () -> in.commaSeparated(() -> Long.valueOf(in.next().text())));
        }
        int start = in.position();
        in.skipAll(Set.of("SIGNED", "UNSIGNED", "ZEROFILL"));
        List<String> signs = in.tokensSince(start).stream().map(Token::keyword).toList();
        boolean zerofill = signs.contains("ZEROFILL");
        return new ColumnSpec.Type(
                name, sizes, zerofill || signs.contains("UNSIGNED"), zerofill, labels, charset(national), null);
    }

    private String name() {
        String first = in.expect(Token.Type.WORD).keyword();
        return switch (first) {
            case "CHAR", "CHARACTER", "NCHAR" -> in.acceptAny("VARYING", "VARCHAR") ? "VARCHAR" : "CHAR";
            case "NVARCHAR", "VARCHARACTER" -> "VARCHAR";
            case "LONG" -> {
                boolean text =
                        in.accept("VARCHAR") || in.accept("CHAR", "VARYING") || in.accept("CHARACTER", "VARYING");
                yield !text && in.accept("VARBINARY") ? "MEDIUMBLOB" : "MEDIUMTEXT";
            }
            default -> {
                in.accept("PRECISION");
                yield first;
            }
        };
    }

    private CharsetSpec charset(boolean national) {
        boolean binary = in.accept("BINARY");
        String name = national ? "utf8mb3" : "";
        if (CharsetSpec.acceptKeyword(in)) {
            name = CharsetSpec.readName(in);
        } else if (in.accept("ASCII")) {
            name = "latin1";
        } else if (in.accept("UNICODE")) {
            name = "ucs2";
        } else if (in.accept("BYTE")) {
            name = "binary";
        }
        binary |= in.accept("BINARY");
        return new CharsetSpec(name, in.accept("COLLATE") ? CharsetSpec.readName(in) : "", binary);
    }
}
