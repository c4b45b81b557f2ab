package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.schema.ColumnDefault;
import dev.sideduck.mysql.schema.Index;
import dev.sideduck.replicator.ddl.ColumnSpec.Attribute;
import io.debezium.ddl.parser.mysql.generated.MySqlParser;
import io.debezium.ddl.parser.mysql.generated.MySqlParser.ColumnAttributeContext;
import io.debezium.ddl.parser.mysql.generated.MySqlParser.DataTypeContext;
import io.debezium.ddl.parser.mysql.generated.MySqlParser.FieldDefinitionContext;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Parses a column's type and attributes. */
record ColumnParser(GrammarInput input, KeyParser keyParser, String sql) {
    private static final Set<String> NATIONAL = Set.of("NATIONAL", "NCHAR", "NVARCHAR");

    ColumnSpec column(String name, FieldDefinitionContext field) {
        Set<Attribute> attributes = EnumSet.noneOf(Attribute.class);
        Literal defaultValue = null;
        String comment = "";
        Long srid = null;
        CharsetSpec charset = charset(field.dataType());
        if (field.collate() != null) {
            charset = charset.withCollation(lowerCase(field.collate()));
        }
        if (isSerial(field)) {
            attributes.addAll(List.of(Attribute.NOT_NULL, Attribute.AUTO_INCREMENT));
        }
        for (ColumnAttributeContext attribute : field.columnAttribute()) {
            List<Token> tokens = input.tokens(attribute);
            List<Token> value = tokens.subList(1, tokens.size());
            if (attribute.nullLiteral() != null) {
                attributes.removeAll(List.of(Attribute.NULL, Attribute.NOT_NULL));
                attributes.add(value.isEmpty() ? Attribute.NULL : Attribute.NOT_NULL);
            }
            switch (tokens.get(0).keyword()) {
                case "DEFAULT" -> defaultValue = Literal.of(value, sql);
                case "ON" -> attributes.add(Attribute.ON_UPDATE_NOW);
                case "AUTO_INCREMENT" -> attributes.addAll(List.of(Attribute.NOT_NULL, Attribute.AUTO_INCREMENT));
                case "INVISIBLE" -> attributes.add(Attribute.INVISIBLE);
                case "COMMENT" -> comment = value.stream().map(Token::value).collect(Collectors.joining());
                case "COLLATE" -> charset = charset.withCollation(lowerCase(attribute));
                case "SRID" -> srid = Long.valueOf(value.get(0).value());
                default -> {}
            }
        }
        return new ColumnSpec(
                name, type(field.dataType(), charset, srid), attributes, defaultValue, generated(field), comment);
    }

    /** The keys that a column's definition brings along. */
    List<Clause> keys(String name, FieldDefinitionContext field, MySqlParser.@Nullable CheckOrReferencesContext tail) {
        List<Clause> clauses = new ArrayList<>();
        List<Index.Part> parts = List.of(new Index.Part(name, 0, false));
        List<ColumnAttributeContext> attributes = field.columnAttribute();
        boolean primary = attributes.stream().anyMatch(a -> a.KEY_SYMBOL() != null && a.UNIQUE_SYMBOL() == null);
        if (primary) {
            clauses.add(new Clause.AddIndex(new Index("", Index.Kind.PRIMARY, parts)));
        }
        if ((isSerial(field) || attributes.stream().anyMatch(a -> a.UNIQUE_SYMBOL() != null))
                && !(primary && keyParser.server().mariaDb())) {
            clauses.add(new Clause.AddIndex(new Index("", Index.Kind.UNIQUE, parts)));
        }
        // MySQL before 9 accepts a column's REFERENCES and ignores it.
        if (tail != null && tail.references() != null && keyParser.server().version() >= 90000) {
            clauses.add(new Clause.AddForeignKey(keyParser.foreignKey("", List.of(name), tail.references()), ""));
        }
        return clauses;
    }

    private static boolean isSerial(FieldDefinitionContext field) {
        return field.dataType().SERIAL_SYMBOL() != null
                || field.columnAttribute().stream().anyMatch(attribute -> attribute.SERIAL_SYMBOL() != null);
    }

    private ColumnDefault.@Nullable Generated generated(FieldDefinitionContext field) {
        if (field.exprWithParentheses() == null) {
            return null;
        }
        List<Token> tokens = input.tokens(field.exprWithParentheses());
        return new ColumnDefault.Generated(
                sql.substring(
                        tokens.get(0).start(), tokens.get(tokens.size() - 1).end()),
                field.STORED_SYMBOL() != null);
    }

    private ColumnSpec.Type type(DataTypeContext type, CharsetSpec charset, @Nullable Long srid) {
        List<Token> tokens = input.tokens(type);
        boolean zerofill = tokens.stream().anyMatch(token -> token.is("ZEROFILL"));
        return new ColumnSpec.Type(
                typeName(type, tokens.get(0).keyword()),
                tokens.stream()
                        .filter(token -> token.kind() == Token.Kind.NUMBER)
                        .map(token -> Long.valueOf(token.value()))
                        .toList(),
                zerofill || tokens.stream().anyMatch(token -> token.is("UNSIGNED")),
                zerofill,
                type.stringList() == null
                        ? List.of()
                        : type.stringList().textString().stream()
                                .map(label -> Literal.of(input.tokens(label), sql))
                                .toList(),
                charset,
                srid);
    }

    private static String typeName(DataTypeContext type, String first) {
        if (first.equals("LONG")) {
            return type.VARBINARY_SYMBOL() != null ? "MEDIUMBLOB" : "MEDIUMTEXT";
        }
        if (type.VARYING_SYMBOL() != null || type.VARCHAR_SYMBOL() != null || type.NVARCHAR_SYMBOL() != null) {
            return "VARCHAR";
        }
        return NATIONAL.contains(first) ? "CHAR" : first;
    }

    private CharsetSpec charset(DataTypeContext type) {
        List<Token> tokens = input.tokens(type);
        String name = tokens.get(0).isAny(NATIONAL) ? "utf8mb3" : "";
        MySqlParser.CharsetWithOptBinaryContext given = type.charsetWithOptBinary();
        if (given == null) {
            return new CharsetSpec(name, "", !name.isEmpty() && type.BINARY_SYMBOL() != null);
        }
        if (given.charsetName() != null) {
            return new CharsetSpec(lowerCase(given.charsetName()), "", given.BINARY_SYMBOL() != null);
        }
        name = given.ascii() != null ? "latin1" : given.unicode() != null ? "ucs2" : "";
        return new CharsetSpec(
                given.BYTE_SYMBOL() != null ? "binary" : name,
                "",
                input.tokens(given).stream().anyMatch(token -> token.is("BINARY")));
    }

    private String lowerCase(ParserRuleContext name) {
        return input.value(name).toLowerCase(Locale.ROOT);
    }
}
