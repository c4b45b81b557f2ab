package dev.sideduck.replicator.apply;

import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TablePattern;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.replicator.TableRule;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Which tables and columns are replicated. */
public final class Selection {
    private static final Set<String> SYSTEM_DATABASES =
            Set.of("mysql", "sys", "information_schema", "performance_schema");
    private static final TableRule EVERY_TABLE = new TableRule("*", TableRule.Mode.BINLOG, List.of());

    private record Rule(TablePattern pattern, TableRule settings) {}

    private final @Nullable String database;
    private final List<Rule> rules;

    public Selection(@Nullable String database, List<TableRule> rules, SourceServer server) {
        this.database = database == null ? null : server.trackedName(database);
        this.rules = (rules.isEmpty() ? List.of(EVERY_TABLE) : rules)
                .stream()
                        .map(rule -> new Rule(TablePattern.parse(server.trackedName(rule.pattern())), rule))
                        .toList();
    }

    /** Changes whenever other tables may be selected. */
    public static String fingerprint(@Nullable String database, List<TableRule> rules) {
        return (database == null ? "" : database)
                + rules.stream().map(rule -> rule.pattern() + "=" + rule.mode()).toList();
    }

    public boolean includesDatabase(String name) {
        return inScope(name)
                && rules.stream()
                        .anyMatch(rule -> rule.settings().mode() != TableRule.Mode.OFF
                                && rule.pattern().matchesDatabase(name));
    }

    private boolean inScope(String name) {
        return database == null ? !SYSTEM_DATABASES.contains(name) : database.equals(name);
    }

    /** Whether the table is in binlog mode. */
    public boolean includes(TableName name) {
        return ruleFor(name)
                .filter(rule -> rule.mode() == TableRule.Mode.BINLOG)
                .isPresent();
    }

    /** Whether the table is in cursor or full mode. */
    public boolean polls(TableName name) {
        return ruleFor(name)
                .filter(rule -> rule.mode() != TableRule.Mode.BINLOG)
                .isPresent();
    }

    public boolean pollsAny() {
        return rules.stream()
                .map(rule -> rule.settings().mode())
                .anyMatch(mode -> mode == TableRule.Mode.CURSOR || mode == TableRule.Mode.FULL);
    }

    boolean keepsAnyHistory() {
        return rules.stream().anyMatch(rule -> rule.settings().history());
    }

    /** The rule that selects a table. */
    public Optional<TableRule> ruleFor(TableName name) {
        return inScope(name.database())
                ? rules.stream()
                        .filter(rule -> rule.pattern().matches(name))
                        .findFirst()
                        .map(Rule::settings)
                        .filter(rule -> rule.mode() != TableRule.Mode.OFF)
                : Optional.empty();
    }

    public List<String> excludedColumns(TableName name) {
        return ruleFor(name).map(TableRule::excludedColumns).orElse(List.of());
    }

    /** The definition without some columns, and without the indexes and foreign keys that use them. */
    static TableSchema without(TableSchema schema, List<String> excluded) {
        Predicate<@Nullable String> kept = column -> excluded.stream().noneMatch(name -> name.equalsIgnoreCase(column));
        List<Column> columns = schema.columns().stream()
                .filter(column -> kept.test(column.name()))
                .toList();
        return new TableSchema(
                schema.name(),
                columns,
                schema.indexes().stream()
                        .filter(index -> index.parts().stream().allMatch(part -> kept.test(part.column())))
                        .toList(),
                schema.foreignKeys().stream()
                        .filter(key -> key.columns().stream().allMatch(kept))
                        .toList(),
                schema.engine(),
                schema.defaultCollation(),
                schema.comment());
    }
}
