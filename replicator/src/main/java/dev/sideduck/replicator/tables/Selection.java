package dev.sideduck.replicator.tables;

import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TablePattern;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.replicator.TableRule;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Which tables and columns are replicated. */
public final class Selection {
    private static final Set<String> SYSTEM_DATABASES =
            Set.of("mysql", "sys", "information_schema", "performance_schema");
    private static final int MOST_KNOWN = 100_000;
    private static final TableRule EVERY_TABLE = new TableRule("*", TableRule.Mode.BINLOG, List.of());

    private record Rule(TablePattern pattern, TableRule settings) {}

    private final @Nullable String database;
    private final List<Rule> rules;
    // The writer asks for each event of a table that it does not follow.
    private final Map<TableName, Optional<TableRule>> known = new ConcurrentHashMap<>();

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

    public boolean keepsAnyHistory() {
        return rules.stream().anyMatch(rule -> rule.settings().history());
    }

    /** The rule that selects a table. */
    public Optional<TableRule> ruleFor(TableName name) {
        if (known.size() > MOST_KNOWN) {
            known.clear();
        }
        return known.computeIfAbsent(name, this::findRule);
    }

    private Optional<TableRule> findRule(TableName name) {
        return inScope(name.database())
                ? rules.stream()
                        .filter(rule -> rule.pattern().matches(name))
                        .findFirst()
                        .map(Rule::settings)
                        .filter(rule -> rule.mode() != TableRule.Mode.OFF)
                : Optional.empty();
    }

    /** Those that the table's rule names, and in a shadow table also those of the table that it is to replace. */
    public List<String> excludedColumns(TableName name) {
        return Stream.concat(Stream.of(name), DerivedNames.shadowed(name))
                .flatMap(table -> ruleFor(table).stream())
                .flatMap(rule -> rule.excludedColumns().stream())
                .distinct()
                .toList();
    }

    /**
     * The columns of the table's {@code order_by}, up to the first one that it lacks. None without a key, as the stored
     * order is then all that tells in which order MySQL gives the rows.
     */
    public List<String> orderBy(TableSchema table) {
        return ruleFor(table.name())
                .filter(rule -> table.rowKey().isPresent())
                .map(TableRule::orderBy)
                .orElse(List.of())
                .stream()
                .map(table::column)
                .takeWhile(Optional::isPresent)
                .map(column -> column.orElseThrow().name())
                .toList();
    }

    public boolean excludesAnyColumn() {
        return rules.stream()
                .anyMatch(rule -> !rule.settings().excludedColumns().isEmpty());
    }

    /** Whether the table's rule was written for it alone. */
    public boolean namesExactly(TableName name) {
        return ruleFor(name).filter(rule -> !rule.pattern().contains("*")).isPresent();
    }

    /** Describes each column of a setting that no table under its rule has, given the columns of all tables. */
    public List<String> unmatchedColumns(
            Map<TableName, List<String>> columns, Function<TableRule, List<String>> setting) {
        List<String> unmatched = new ArrayList<>();
        for (Rule rule : rules) {
            for (String column : setting.apply(rule.settings())) {
                if (rule.settings().mode() != TableRule.Mode.OFF
                        && columns.entrySet().stream()
                                .noneMatch(table -> ruleFor(table.getKey()).equals(Optional.of(rule.settings()))
                                        && table.getValue().stream().anyMatch(column::equalsIgnoreCase))) {
                    unmatched.add(column + " of " + rule.settings().pattern());
                }
            }
        }
        return unmatched;
    }

    /** The definition without some columns, and without the indexes and foreign keys that use them. */
    public static TableSchema without(TableSchema schema, List<String> excluded) {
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
