package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.mysql.syntax.TokenCursor;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Parses the clauses of <a href="https://dev.mysql.com/doc/refman/8.4/en/create-table.html">CREATE TABLE</a> and <a
 * href="https://dev.mysql.com/doc/refman/8.4/en/alter-table.html">ALTER TABLE</a>. The server has accepted them, so
 * nothing is validated; but a word that is not known here fails the statement, as it may change rows.
 */
final class TableParser {
    private static final Set<String> OPTIONS_WITHOUT_EFFECT = TokenCursor.words("""
            ALGORITHM AUTOEXTEND_SIZE AUTO_INCREMENT AVG_ROW_LENGTH CHECKSUM COMPRESSION CONNECTION DELAY_KEY_WRITE \
            ENCRYPTED ENCRYPTION ENCRYPTION_KEY_ID ENGINE_ATTRIBUTE INSERT_METHOD KEY_BLOCK_SIZE LOCK MAX_ROWS MIN_ROWS \
            PACK_KEYS PAGE_CHECKSUM PAGE_COMPRESSED PAGE_COMPRESSION_LEVEL PASSWORD ROW_FORMAT SECONDARY_ENGINE \
            SECONDARY_ENGINE_ATTRIBUTE STATS_AUTO_RECALC STATS_PERSISTENT STATS_SAMPLE_PAGES STORAGE TABLESPACE \
            TABLE_CHECKSUM TRANSACTIONAL UNION""");

    private final TokenCursor in;
    private final LoggedSession session;
    private final KeyParser keys;
    private final List<Clause> clauses = new ArrayList<>();

    private TableParser(TableBody body, LoggedSession session) {
        session.requireMySqlTypes();
        if (body.obstacle().isPresent()) {
            throw new NotInPlaceException(body.obstacle().get());
        }
        this.in = session.cursor(body.tokens());
        this.session = session;
        this.keys = new KeyParser(in, session);
    }

    static List<Clause> create(TableBody body, LoggedSession session) {
        TableParser parser = new TableParser(body, session);
        parser.elements(false);
        while (!parser.in.atEnd()) {
            parser.option();
            parser.in.accept(",");
        }
        if (!Clause.all(Clause.Conditional.class, parser.clauses).isEmpty()) {
            throw NotInPlaceException.unknownSyntax();
        }
        return parser.clauses;
    }

    static List<Clause> alter(TableBody body, LoggedSession session) {
        TableParser parser = new TableParser(body, session);
        while (!parser.in.atEnd()) {
            parser.alteration();
            if (!parser.in.accept(",")) {
                parser.in.expectEnd();
            }
        }
        return parser.clauses;
    }

    private void alteration() {
        if (in.accept("ADD")) {
            add();
        } else if (in.at("CHANGE") || in.at("MODIFY")) {
            change(in.next().is("CHANGE"));
        } else if (in.accept("DROP")) {
            drop();
        } else if (in.accept("ALTER")) {
            alterPart();
        } else if (in.accept("RENAME")) {
            rename();
        } else if (in.at("CONVERT")) {
            throw new NotInPlaceException("its character set was converted");
        } else if (in.at("IMPORT") || in.at("DISCARD")) {
            throw new NotInPlaceException("its storage was replaced");
        } else if (in.accept("ORDER", "BY")) {
            in.commaSeparated(in::listElement);
        } else if (in.acceptAny("DISABLE", "ENABLE", "WITH", "WITHOUT")) {
            in.expectOneOf(Set.of("KEYS", "VALIDATION"));
        } else if (!in.accept("FORCE")) {
            do {
                option();
            } while (!in.atEnd() && !in.at(","));
        }
    }

    private void add() {
        if (keys.atConstraint()) {
            clauses.addAll(keys.constraint());
            return;
        }
        in.accept("COLUMN");
        boolean conditional = in.accept("IF", "NOT", "EXISTS");
        if (in.at("(")) {
            elements(conditional);
        } else {
            addColumn(conditional);
        }
    }

    private void elements(boolean conditional) {
        in.expect("(");
        do {
            if (keys.atConstraint()) {
                keys.constraint().forEach(clause -> clauses.add(clause.when(conditional)));
            } else {
                addColumn(conditional);
            }
        } while (in.accept(","));
        in.expect(")");
    }

    private void addColumn(boolean conditional) {
        ColumnParser definition = new ColumnParser(columnName(), in, session);
        define(new Clause.AddColumn(definition.column(), place()), definition, conditional);
    }

    private void change(boolean renames) {
        in.accept("COLUMN");
        boolean conditional = in.accept("IF", "EXISTS");
        String oldName = columnName();
        ColumnParser definition = new ColumnParser(renames ? columnName() : oldName, in, session);
        define(new Clause.ChangeColumn(oldName, definition.column(), place()), definition, conditional);
    }

    private void define(Clause column, ColumnParser definition, boolean conditional) {
        if (conditional && !definition.keys().isEmpty()) {
            throw NotInPlaceException.unknownSyntax();
        }
        clauses.add(column.when(conditional));
        clauses.addAll(definition.keys());
    }

    private Clause.@Nullable Place place() {
        return in.accept("FIRST")
                ? new Clause.Place("")
                : in.accept("AFTER") ? new Clause.Place(in.identifier()) : null;
    }

    private void drop() {
        if (in.accept("PRIMARY", "KEY")) {
            clauses.add(new Clause.DropIndex(KeyEditor.PRIMARY));
            return;
        }
        String kind = in.accept("FOREIGN", "KEY")
                ? "FOREIGN"
                : in.acceptOneOf(Set.of("COLUMN", "INDEX", "KEY", "CONSTRAINT", "CHECK"));
        boolean conditional = in.accept("IF", "EXISTS");
        String name = columnName();
        in.acceptAny("RESTRICT", "CASCADE");
        switch (kind) {
            case "FOREIGN" -> clauses.add(new Clause.DropForeignKey(name).when(conditional));
            case "INDEX", "KEY" -> clauses.add(new Clause.DropIndex(name).when(conditional));
            case "CONSTRAINT" -> clauses.add(new Clause.DropConstraint(name).when(conditional));
            case "CHECK" -> {}
            default -> clauses.add(new Clause.DropColumn(name).when(conditional));
        }
    }

    private void alterPart() {
        if (in.acceptAny("INDEX", "KEY", "CHECK", "CONSTRAINT")) {
            in.listElement();
            return;
        }
        in.accept("COLUMN");
        boolean conditional = in.accept("IF", "EXISTS");
        String name = columnName();
        Clause clause;
        if (in.accept("DROP", "DEFAULT")) {
            clause = new Clause.SetDefault(name, null);
        } else if (in.accept("SET", "DEFAULT")) {
            clause = new Clause.SetDefault(name, Literal.read(in));
        } else {
            in.expect("SET");
            clause = new Clause.SetVisibility(
                    name, in.expectOneOf(Set.of("VISIBLE", "INVISIBLE")).equals("INVISIBLE"));
        }
        clauses.add(clause.when(conditional));
    }

    /** {@link TableBody} has taken out the new name of the table itself. */
    private void rename() {
        String kind = in.acceptOneOf(Set.of("COLUMN", "INDEX", "KEY"));
        if (!kind.isEmpty()) {
            boolean conditional = in.accept("IF", "EXISTS");
            String from = in.identifier();
            in.expect("TO");
            String to = in.identifier();
            Clause clause =
                    kind.equals("COLUMN") ? new Clause.RenameColumn(from, to) : new Clause.RenameIndex(from, to);
            clauses.add(clause.when(conditional));
        }
    }

    private void option() {
        in.accept("DEFAULT");
        if (CharsetSpec.acceptKeyword(in)) {
            clauses.add(new Clause.SetCharset(CharsetSpec.readName(in)));
        } else if (in.accept("COLLATE")) {
            clauses.add(new Clause.SetCollation(CharsetSpec.readName(in)));
        } else if (in.accept("ENGINE")) {
            clauses.add(new Clause.SetEngine(optionValue()));
        } else if (in.accept("COMMENT")) {
            clauses.add(new Clause.SetComment(optionValue()));
        } else if (in.accept("DATA", "DIRECTORY") || in.accept("INDEX", "DIRECTORY")) {
            optionValue();
        } else if (!in.accept("START", "TRANSACTION")) {
            // MariaDB quotes the names of an engine's own options.
            if (!OPTIONS_WITHOUT_EFFECT.contains(in.identifier().toUpperCase(Locale.ROOT))) {
                throw NotInPlaceException.unknownSyntax();
            }
            optionValue();
        }
    }

    private String optionValue() {
        in.accept("=");
        Token value = in.peek();
        in.skipBalanced();
        return value.text();
    }

    /** Older servers let the table's name precede a column's. */
    private String columnName() {
        String name = in.identifier();
        return in.accept(".") ? columnName() : name;
    }
}
