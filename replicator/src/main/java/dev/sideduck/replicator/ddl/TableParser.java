package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.schema.Index;
import io.debezium.ddl.parser.mysql.generated.MySqlParser;
import io.debezium.ddl.parser.mysql.generated.MySqlParser.AlterListItemContext;
import io.debezium.ddl.parser.mysql.generated.MySqlParser.CreateTableOptionContext;
import io.debezium.ddl.parser.mysql.generated.MySqlParser.TableElementListContext;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Parses table definitions into clauses. The grammar is loaded when this class is first used. */
final class TableParser {
    private final GrammarInput input;
    private final String sql;
    private final KeyParser keys;
    private final ColumnParser columns;

    private TableParser(String heading, List<Token> tokens, Dialect dialect) {
        dialect.requireMySqlTypes();
        this.input = new GrammarInput(heading, tokens);
        this.sql = dialect.statement().sql();
        this.keys = new KeyParser(input, dialect.server());
        this.columns = new ColumnParser(input, keys, sql);
    }

    static List<Clause> create(TableBody body, Dialect dialect) {
        TableParser parser = new TableParser("CREATE TABLE t", checked(body), dialect);
        MySqlParser.CreateTableContext table =
                parser.input.parse().createStatement().createTable();
        MySqlParser.CreateTableOptionsEtcContext rest = table.createTableOptionsEtc();
        if (table.tableElementList() == null || (rest != null && rest.createPartitioningEtc() != null)) {
            throw NotInPlaceException.unknownSyntax();
        }
        List<Clause> clauses = parser.elements(table.tableElementList());
        if (rest != null) {
            clauses.addAll(parser.options(rest.createTableOptions().createTableOption()));
        }
        return clauses;
    }

    static List<Clause> alter(TableBody body, Dialect dialect) {
        if (checked(body).isEmpty()) {
            return List.of();
        }
        TableParser parser = new TableParser("ALTER TABLE t", body.tokens(), dialect);
        MySqlParser.AlterTableActionsContext actions =
                parser.input.parse().alterStatement().alterTable().alterTableActions();
        if (actions.standaloneAlterCommands() != null) {
            throw new NotInPlaceException("its storage was replaced or repaired");
        }
        List<Clause> clauses = new ArrayList<>();
        if (actions.alterCommandList() != null && actions.alterCommandList().alterList() != null) {
            MySqlParser.AlterListContext list = actions.alterCommandList().alterList();
            list.alterListItem().forEach(item -> clauses.addAll(parser.conditional(item, parser.item(item))));
            list.createTableOptionsSpaceSeparated()
                    .forEach(options -> clauses.addAll(parser.options(options.createTableOption())));
        }
        return clauses;
    }

    static List<Clause> createIndex(List<Token> tokens, boolean orReplace, Dialect dialect) {
        TableParser parser = new TableParser("CREATE", tokens, dialect);
        MySqlParser.CreateIndexContext statement =
                parser.input.parse().createStatement().createIndex();
        Index index = new Index(
                parser.input.value(statement.indexName()),
                KeyParser.kind(tokens.get(0)),
                parser.keys.parts(statement.createIndexTarget().keyListWithExpression()));
        return orReplace
                ? List.of(new Clause.Conditional(new Clause.DropIndex(index.name())), new Clause.AddIndex(index))
                : parser.conditional(statement, List.of(new Clause.AddIndex(index)));
    }

    private static List<Token> checked(TableBody body) {
        if (body.obstacle().isPresent()) {
            throw new NotInPlaceException(body.obstacle().get());
        }
        return body.tokens();
    }

    private List<Clause> conditional(ParserRuleContext part, List<Clause> clauses) {
        if (!input.isConditional(part)) {
            return clauses;
        }
        if (clauses.size() > 1 && !clauses.stream().allMatch(Clause.AddColumn.class::isInstance)) {
            throw NotInPlaceException.unknownSyntax();
        }
        return clauses.stream().<Clause>map(Clause.Conditional::new).toList();
    }

    private List<Clause> elements(TableElementListContext list) {
        List<Clause> clauses = new ArrayList<>();
        for (MySqlParser.TableElementContext element : list.tableElement()) {
            MySqlParser.ColumnDefinitionContext column = element.columnDefinition();
            if (column == null) {
                clauses.addAll(keys.constraint(element.tableConstraintDef()));
            } else {
                String name = input.value(column.columnName());
                clauses.add(new Clause.AddColumn(columns.column(name, column.fieldDefinition()), null));
                clauses.addAll(columns.keys(name, column.fieldDefinition(), column.checkOrReferences()));
            }
        }
        return clauses;
    }

    private List<Clause> item(AlterListItemContext item) {
        if (item.tableElementList() != null) {
            return elements(item.tableElementList());
        }
        if (item.tableConstraintDef() != null) {
            return keys.constraint(item.tableConstraintDef());
        }
        if (item.fieldDefinition() != null) {
            return definedColumn(item);
        }
        return switch (item.getStart().getType()) {
            case MySqlParser.DROP_SYMBOL -> drop(item);
            case MySqlParser.ALTER_SYMBOL -> item.columnInternalRef() == null ? List.of() : List.of(alterColumn(item));
            case MySqlParser.RENAME_SYMBOL -> rename(item);
            case MySqlParser.CONVERT_SYMBOL -> throw new NotInPlaceException("its character set was converted");
            case MySqlParser.DISABLE_SYMBOL,
                    MySqlParser.ENABLE_SYMBOL,
                    MySqlParser.FORCE_SYMBOL,
                    MySqlParser.ORDER_SYMBOL -> List.of();
            default -> throw NotInPlaceException.unknownSyntax();
        };
    }

    private List<Clause> definedColumn(AlterListItemContext item) {
        String name = input.value(item.identifier() != null ? item.identifier() : item.columnInternalRef());
        ColumnSpec column = columns.column(name, item.fieldDefinition());
        List<Clause> clauses = new ArrayList<>();
        clauses.add(
                item.ADD_SYMBOL() != null
                        ? new Clause.AddColumn(column, place(item.place()))
                        : new Clause.ChangeColumn(input.value(item.columnInternalRef()), column, place(item.place())));
        clauses.addAll(columns.keys(name, item.fieldDefinition(), item.checkOrReferences()));
        return clauses;
    }

    private Clause.@Nullable Place place(MySqlParser.@Nullable PlaceContext place) {
        return place == null ? null : new Clause.Place(place.identifier() == null ? "" : input.value(place));
    }

    private List<Clause> drop(AlterListItemContext item) {
        if (item.FOREIGN_SYMBOL() != null) {
            return List.of(new Clause.DropForeignKey(input.value(item)));
        }
        if (item.PRIMARY_SYMBOL() != null || item.keyOrIndex() != null) {
            return List.of(new Clause.DropIndex(item.keyOrIndex() == null ? KeyEditor.PRIMARY : input.value(item)));
        }
        if (item.CONSTRAINT_SYMBOL() != null) {
            return List.of(new Clause.DropConstraint(input.value(item)));
        }
        return item.CHECK_SYMBOL() != null
                ? List.of()
                : List.of(new Clause.DropColumn(input.value(item.columnInternalRef())));
    }

    private Clause alterColumn(AlterListItemContext item) {
        String name = input.value(item.columnInternalRef());
        if (item.visibility() != null) {
            return new Clause.SetVisibility(name, item.visibility().INVISIBLE_SYMBOL() != null);
        }
        ParserRuleContext value =
                item.exprWithParentheses() != null ? item.exprWithParentheses() : item.signedLiteralOrNull();
        return new Clause.SetDefault(name, value == null ? null : Literal.of(input.tokens(value), sql));
    }

    private List<Clause> rename(AlterListItemContext item) {
        if (item.columnInternalRef() != null) {
            return List.of(new Clause.RenameColumn(input.value(item.columnInternalRef()), input.value(item)));
        }
        return item.indexRef() == null
                ? List.of()
                : List.of(new Clause.RenameIndex(input.value(item.indexRef()), input.value(item)));
    }

    private List<Clause> options(List<CreateTableOptionContext> options) {
        List<Clause> clauses = new ArrayList<>();
        for (CreateTableOptionContext option : options) {
            String value = input.value(option);
            if (option.engineRef() != null) {
                clauses.add(new Clause.SetEngine(value));
            } else if (option.defaultCharset() != null) {
                clauses.add(new Clause.SetCharset(value.toLowerCase(Locale.ROOT)));
            } else if (option.defaultCollation() != null) {
                clauses.add(new Clause.SetCollation(value.toLowerCase(Locale.ROOT)));
            } else if (option.COMMENT_SYMBOL() != null) {
                clauses.add(new Clause.SetComment(value));
            } else if (option.UNION_SYMBOL() != null || option.CONNECTION_SYMBOL() != null) {
                throw new NotInPlaceException("its rows are kept in other tables");
            }
        }
        return clauses;
    }
}
