package dev.sideduck.replicator.backup;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.sideduck.replicator.ReplicatorConfig;
import dev.sideduck.replicator.TableRule;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a backup holds.
 *
 * @param version that of the data directory's format
 * @param source the host and port that the sidecar replicated from
 * @param selection the settings that decide which tables and columns are stored, and how
 * @param position the commit as of which the tables were read
 */
public record Manifest(
        int version,
        BackupFormat format,
        String createdAt,
        String source,
        List<String> selection,
        String position,
        List<Table> tables) {

    /**
     * One table and its file.
     *
     * @param definition the statement that creates it in DuckDB; only in Sideduck's format
     * @param atPosition false if the binlog was not keeping it up to date; only in the Parquet format, as are the columns
     */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Table(
            String database,
            String table,
            String file,
            long bytes,
            long rows,
            @Nullable String definition,
            @Nullable Boolean atPosition,
            @Nullable List<Column> columns) {}

    /** A column of a Parquet file, with its type as DuckDB names it. */
    public record Column(String name, String type) {}

    public long bytes() {
        return tables.stream().mapToLong(Table::bytes).sum();
    }

    static String sourceOf(ReplicatorConfig config) {
        return config.source().host() + ":" + config.source().port();
    }

    static List<String> selectionOf(ReplicatorConfig config) {
        List<String> selection = new ArrayList<>();
        selection.add("database " + Objects.requireNonNullElse(config.source().database(), "*"));
        config.rules().forEach(rule -> selection.add(describe(rule)));
        return selection;
    }

    private static String describe(TableRule rule) {
        List<String> excluded = rule.excludedColumns().stream()
                .map(column -> column.toLowerCase(Locale.ROOT))
                .sorted()
                .toList();
        return rule.pattern() + " " + rule.mode().name().toLowerCase(Locale.ROOT)
                + (rule.cursor() == null ? "" : " by " + rule.cursor())
                + (rule.history() ? " with history" : "")
                + (excluded.isEmpty() ? "" : " without " + excluded);
    }
}
