package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.schema.ForeignKey;
import dev.sideduck.mysql.schema.Index;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.syntax.TokenCursor;
import java.util.List;
import java.util.Set;

/** Parses indexes, foreign keys and checks. */
record KeyParser(TokenCursor in, LoggedSession session) {
    private static final Set<String> STARTS =
            TokenCursor.words("CONSTRAINT PRIMARY UNIQUE FOREIGN CHECK KEY INDEX FULLTEXT SPATIAL");

    /** Whether a key or a check comes next, and not a column. */
    boolean atConstraint() {
        return in.peek().isAny(STARTS) || in.at("VECTOR", "INDEX") || in.at("VECTOR", "KEY") || in.at("VECTOR", "(");
    }

    /** Nothing for a check, which does not concern the copy. */
    List<Clause> constraint() {
        boolean conditional = false;
        String constraintName = "";
        if (in.accept("CONSTRAINT")) {
            conditional = in.accept("IF", "NOT", "EXISTS");
            constraintName = in.peek().isAny(STARTS) ? "" : in.identifier();
        }
        if (in.at("CHECK")) {
            in.listElement();
            return List.of();
        }
        boolean foreign = in.accept("FOREIGN");
        Index.Kind kind = kind();
        conditional |= in.accept("IF", "NOT", "EXISTS");
        String indexName = in.at("(") || in.at("USING") ? "" : in.identifier();
        skipAlgorithm();
        Clause clause = foreign
                ? new Clause.AddForeignKey(references(constraintName, columnNames()), indexName)
                : new Clause.AddIndex(new Index(indexName.isEmpty() ? constraintName : indexName, kind, parts()));
        return List.of(clause.when(conditional));
    }

    Index.Kind kind() {
        Index.Kind kind = switch (in.next().keyword()) {
            case "PRIMARY" -> Index.Kind.PRIMARY;
            case "UNIQUE" -> Index.Kind.UNIQUE;
            case "FULLTEXT" -> Index.Kind.FULLTEXT;
            case "SPATIAL" -> Index.Kind.SPATIAL;
            default -> Index.Kind.PLAIN;
        };
        in.acceptAny("KEY", "INDEX");
        return kind;
    }

    /** Reads an index's columns, and moves past its options. */
    List<Index.Part> parts() {
        List<Index.Part> parts = in.parenthesized(() -> in.commaSeparated(this::part));
        while (!in.atEnd() && !in.at(",") && !in.at(")")) {
            in.skipBalanced();
        }
        return List.copyOf(parts);
    }

    /** Reads from REFERENCES on. */
    ForeignKey references(String name, List<String> columns) {
        in.expect("REFERENCES");
        TableName parent = session.tableName(in, "");
        List<String> parentColumns = in.at("(") ? columnNames() : List.of();
        if (in.accept("MATCH")) {
            in.next();
        }
        ForeignKey.Action onDelete =
                session.server().isMySqlAtLeast(80000) ? ForeignKey.Action.NO_ACTION : ForeignKey.Action.RESTRICT;
        ForeignKey.Action onUpdate = onDelete;
        while (in.accept("ON")) {
            if (in.next().is("DELETE")) {
                onDelete = action();
            } else {
                onUpdate = action();
            }
        }
        return new ForeignKey(name, columns, parent, parentColumns, onDelete, onUpdate);
    }

    private ForeignKey.Action action() {
        String word = in.next().keyword();
        return ForeignKey.Action.valueOf(
                word.equals("SET") || word.equals("NO") ? word + "_" + in.next().keyword() : word);
    }

    private void skipAlgorithm() {
        if (in.acceptAny("USING", "TYPE")) {
            in.next();
        }
    }

    private List<String> columnNames() {
        return List.copyOf(in.parenthesized(() -> in.commaSeparated(in::identifier)));
    }

    private Index.Part part() {
        String column = null;
        if (in.at("(")) {
            in.skipBalanced();
        } else {
            column = in.identifier();
        }
        int prefix = in.at("(") ? Integer.parseInt(in.parenthesized(in::next).text()) : 0;
        in.accept("ASC");
        // MySQL 5.7 accepts DESC and ignores it.
        return new Index.Part(
                column, prefix, in.accept("DESC") && session.server().version() >= 80000);
    }
}
