package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.schema.ColumnDefault;
import dev.sideduck.mysql.schema.ForeignKey;
import dev.sideduck.mysql.schema.Index;
import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.mysql.syntax.TokenCursor;
import dev.sideduck.replicator.ddl.ColumnSpec.Attribute;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses one column's definition. */
final class ColumnParser {
    private static final Set<String> ENDS = Set.of(",", ")", "FIRST", "AFTER");

    private final TokenCursor in;
    private final LoggedSession session;
    private final String name;
    private final Set<Attribute> attributes = EnumSet.noneOf(Attribute.class);
    private final List<Clause> foreignKeys = new ArrayList<>();
    private ColumnSpec.Type type;
    private @Nullable Literal defaultValue;
    private @Nullable String generation;
    private String comment = "";
    private boolean stored;
    private boolean primary;
    private boolean unique;

    /** Reads from the type up to the column's place, or to the end of its clause. */
    ColumnParser(String name, TokenCursor in, LoggedSession session) {
        this.in = in;
        this.session = session;
        this.name = name;
        this.type = new TypeParser(in).type();
        if (type.name().equals("SERIAL")) {
            serial();
        }
        while (!in.atEnd() && !in.peek().isAny(ENDS)) {
            if (in.at("REFERENCES")) {
                references();
            } else {
                attribute(in.next().keyword());
            }
        }
    }

    ColumnSpec column() {
        return new ColumnSpec(
                name,
                type,
                attributes,
                defaultValue,
                generation == null ? null : new ColumnDefault.Generated(generation, stored),
                comment);
    }

    /** The keys that the definition brings along. */
    List<Clause> keys() {
        List<Clause> clauses = new ArrayList<>();
        List<Index.Part> parts = List.of(new Index.Part(name, 0, false));
        if (primary) {
            clauses.add(new Clause.AddIndex(new Index("", Index.Kind.PRIMARY, parts)));
        }
        if (unique && !(primary && session.server().mariaDb())) {
            clauses.add(new Clause.AddIndex(new Index("", Index.Kind.UNIQUE, parts)));
        }
        clauses.addAll(foreignKeys);
        return clauses;
    }

    private void attribute(String word) {
        switch (word) {
            case "NULL" -> nullability(Attribute.NULL);
            case "NOT" -> {
                if (!in.acceptAny("ENFORCED", "SECONDARY")) {
                    in.expect("NULL");
                    nullability(Attribute.NOT_NULL);
                }
            }
            case "DEFAULT" -> defaultValue = Literal.read(in);
            case "ON" -> {
                in.expect("UPDATE");
                Literal.read(in);
                attributes.add(Attribute.ON_UPDATE_NOW);
            }
            case "AUTO_INCREMENT" -> attributes.addAll(List.of(Attribute.NOT_NULL, Attribute.AUTO_INCREMENT));
            case "SERIAL" -> {
                in.expect("DEFAULT", "VALUE");
                serial();
            }
            case "PRIMARY", "KEY" -> {
                in.accept("KEY");
                primary = true;
            }
            case "UNIQUE" -> {
                in.accept("KEY");
                unique = true;
            }
            case "AS" -> {
                int start = in.position();
                in.parenthesized(in::listElement);
                generation =
                        PortableText.of(in.tokensSince(start), session).orElseThrow(NotInPlaceException::unknownSyntax);
            }
            case "STORED", "PERSISTENT" -> stored = true;
            case "INVISIBLE" -> attributes.add(Attribute.INVISIBLE);
            case "VISIBLE" -> attributes.remove(Attribute.INVISIBLE);
            case "COMMENT" -> comment = in.expect(Token.Type.STRING).text();
            case "COLLATE" -> type = type.with(type.charset().withCollation(CharsetSpec.readName(in)), type.srid());
            case "SRID" ->
                type = type.with(type.charset(), Long.valueOf(in.next().text()));
            case "CONSTRAINT" -> {
                if (!in.at("CHECK")) {
                    in.identifier();
                }
                in.expect("CHECK");
                in.skipBalanced();
            }
            case "CHECK", "COLUMN_FORMAT", "STORAGE", "ENGINE_ATTRIBUTE", "SECONDARY_ENGINE_ATTRIBUTE" -> {
                in.accept("=");
                in.skipBalanced();
            }
            case "GENERATED", "ALWAYS", "VIRTUAL", "ENFORCED" -> {}
            default -> throw NotInPlaceException.unknownSyntax();
        }
    }

    private void references() {
        ForeignKey key = new KeyParser(in, session).references("", List.of(name));
        // MySQL before 9 accepts a column's REFERENCES and ignores it.
        if (session.server().version() >= 90000) {
            foreignKeys.add(new Clause.AddForeignKey(key, ""));
        }
    }

    private void nullability(Attribute last) {
        attributes.removeAll(List.of(Attribute.NULL, Attribute.NOT_NULL));
        attributes.add(last);
    }

    private void serial() {
        attributes.addAll(List.of(Attribute.NOT_NULL, Attribute.AUTO_INCREMENT));
        unique = true;
    }
}
