package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.schema.ForeignKey;
import dev.sideduck.mysql.schema.ForeignKey.Action;
import dev.sideduck.mysql.schema.Index;
import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.TableName;
import io.debezium.ddl.parser.mysql.generated.MySqlParser;
import java.util.List;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.ParserRuleContext;

/** Parses indexes and foreign keys. */
record KeyParser(GrammarInput input, SourceServer server) {
    static Index.Kind kind(Token first) {
        return switch (first.keyword()) {
            case "PRIMARY" -> Index.Kind.PRIMARY;
            case "UNIQUE" -> Index.Kind.UNIQUE;
            case "FULLTEXT" -> Index.Kind.FULLTEXT;
            case "SPATIAL" -> Index.Kind.SPATIAL;
            default -> Index.Kind.PLAIN;
        };
    }

    List<Clause> constraint(MySqlParser.TableConstraintDefContext constraint) {
        if (constraint.checkConstraint() != null) {
            return List.of();
        }
        MySqlParser.ConstraintNameContext heading = constraint.constraintName();
        String constraintName = heading == null || heading.identifier() == null ? "" : input.value(heading);
        ParserRuleContext named = constraint.indexNameAndType() == null
                ? constraint.indexName()
                : constraint.indexNameAndType().indexName();
        String indexName = named == null ? "" : input.value(named);
        if (constraint.references() != null) {
            List<String> columns = constraint.keyList().keyPart().stream()
                    .map(part -> input.value(part.identifier()))
                    .toList();
            return List.of(
                    new Clause.AddForeignKey(foreignKey(constraintName, columns, constraint.references()), indexName));
        }
        Token first = input.tokens(constraint)
                .get(heading == null ? 0 : input.tokens(heading).size());
        return List.of(new Clause.AddIndex(new Index(
                indexName.isEmpty() ? constraintName : indexName,
                kind(first),
                parts(constraint.keyListWithExpression()))));
    }

    List<Index.Part> parts(MySqlParser.KeyListWithExpressionContext list) {
        return list.keyPartOrExpression().stream().map(this::part).toList();
    }

    private Index.Part part(MySqlParser.KeyPartOrExpressionContext either) {
        List<Token> tokens = input.tokens(either);
        // MySQL 5.7 accepts DESC and ignores it.
        boolean descending = tokens.get(tokens.size() - 1).is("DESC") && server.version() >= 80000;
        MySqlParser.KeyPartContext part = either.keyPart();
        if (part == null) {
            return new Index.Part(null, 0, descending);
        }
        int prefix =
                part.fieldLength() == null ? 0 : Integer.parseInt(tokens.get(2).value());
        return new Index.Part(tokens.get(0).value(), prefix, descending);
    }

    ForeignKey foreignKey(String name, List<String> columns, MySqlParser.ReferencesContext references) {
        List<Token> parent = input.tokens(references.tableRef());
        List<String> parentColumns = references.identifierListWithParentheses() == null
                ? List.of()
                : input.tokens(references.identifierListWithParentheses()).stream()
                        .filter(Token::isName)
                        .map(Token::value)
                        .toList();
        return new ForeignKey(
                name,
                columns,
                new TableName(
                        parent.size() == 3 ? server.trackedName(parent.get(0).value()) : "",
                        server.trackedName(input.value(references.tableRef()))),
                parentColumns,
                action(references, "DELETE"),
                action(references, "UPDATE"));
    }

    private Action action(MySqlParser.ReferencesContext references, String event) {
        for (int i = 1; i < references.getChildCount(); i++) {
            if (references.getChild(i) instanceof MySqlParser.DeleteOptionContext option
                    && references.getChild(i - 1).getText().equalsIgnoreCase(event)) {
                return Action.valueOf(
                        input.tokens(option).stream().map(Token::keyword).collect(Collectors.joining("_")));
            }
        }
        return server.isMySqlAtLeast(80000) ? Action.NO_ACTION : Action.RESTRICT;
    }
}
