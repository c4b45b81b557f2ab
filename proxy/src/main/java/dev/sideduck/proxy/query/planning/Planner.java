package dev.sideduck.proxy.query.planning;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.sideduck.proxy.query.access.SystemTables;
import dev.sideduck.proxy.query.access.TemporaryOverlay;
import dev.sideduck.proxy.query.access.UserRelations;
import dev.sideduck.proxy.query.execution.Cancellation;
import dev.sideduck.proxy.query.execution.Readers;
import dev.sideduck.proxy.query.request.Description;
import dev.sideduck.proxy.query.request.Dialect;
import dev.sideduck.proxy.query.request.Plan;
import dev.sideduck.proxy.query.request.QueryRequest;
import dev.sideduck.proxy.sql.OutputColumn;
import dev.sideduck.proxy.sql.Statistics;
import dev.sideduck.proxy.sql.Translation;
import dev.sideduck.proxy.sql.parse.Query;
import dev.sideduck.proxy.sql.parse.Statement;
import dev.sideduck.proxy.sql.query.Translator;
import dev.sideduck.replicator.Catalog;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Makes plans in either dialect, and remembers them. */
public final class Planner {
    private final DuckDbPlanner duckDb;
    private final SystemTables systemTables;
    private final Statistics statistics;
    private final @Nullable Cache<PlanKey, Plan> plans;

    public Planner(Readers readers, SystemTables systemTables, long cacheBytes) {
        this.duckDb = new DuckDbPlanner(readers);
        this.systemTables = systemTables;
        this.statistics = new Statistics(sql -> {
            try (Readers.Lease lease = readers.lease()) {
                return Statistics.read(lease.connection(), sql);
            }
        });
        this.plans = cacheBytes == 0
                ? null
                : Caffeine.newBuilder()
                        .executor(Runnable::run)
                        .maximumWeight(cacheBytes)
                        // The statistics that chose a plan's form grow old.
                        .expireAfterWrite(Duration.ofMinutes(1))
                        .weigher(Planner::weigh)
                        .build();
    }

    public Statistics statistics() {
        return statistics;
    }

    private static int weigh(PlanKey key, Plan plan) {
        return (int) Math.min(
                Integer.MAX_VALUE,
                key.weight() + 2L * plan.sql().length() + 256L * plan.columns().size());
    }

    @Nullable
    public Plan known(QueryRequest request, Catalog catalog) {
        return plans == null || !request.temporary().isEmpty()
                ? null
                : plans.getIfPresent(PlanKey.of(request, catalog));
    }

    public Plan plan(QueryRequest request, Catalog catalog, Cancellation cancellation) {
        Plan plan = known(request, catalog);
        if (plan == null) {
            plan = switch (request.options().dialect()) {
                case MYSQL -> cancellation.compute(() -> translate(request, catalog));
                case DUCKDB -> duckDb.plan(request, catalog, cancellation);
            };
            if (plans != null && plan.reusable()) {
                plans.put(PlanKey.of(request, catalog), plan);
            }
        }
        return plan;
    }

    public Description describe(QueryRequest request, Catalog catalog, Cancellation cancellation) {
        if (request.options().dialect() == Dialect.DUCKDB) {
            return duckDb.describe(request, catalog, cancellation);
        }
        Statement statement = request.statement();
        List<OutputColumn> columns =
                cancellation.compute(() -> request.parameters().isEmpty()
                        ? translator(request, catalog, new TemporaryOverlay(request.temporary(), systemTables))
                                .describe(statement)
                        : translate(request, catalog).columns());
        return new Description(columns, statement.parameterCount());
    }

    private Plan translate(QueryRequest request, Catalog catalog) {
        TemporaryOverlay overlay = new TemporaryOverlay(request.temporary(), systemTables);
        Translation translation =
                translator(request, catalog, overlay).translate(request.statement(), request.parameters());
        boolean shared = request.temporary().isEmpty() && !(request.statement().query() instanceof Query.Stored);
        return new Plan(
                Dialect.MYSQL,
                translation.sql(),
                List.of(),
                null,
                translation.columns(),
                List.of(),
                translation.tables().stream() // A row filter reads the table that a temporary one hides.
                        .filter(name -> !request.temporary().containsKey(name)
                                || catalog.tables().containsKey(name))
                        .collect(Collectors.toUnmodifiableSet()),
                overlay.usedBy(translation.sql()),
                BatchSize.rows(translation.columns().stream().map(OutputColumn::type)),
                shared && translation.reusable(),
                shared && translation.deterministic());
    }

    private Translator translator(QueryRequest request, Catalog catalog, SystemTables systemTables) {
        return new Translator(
                request.settings(),
                request.session(),
                new UserRelations(catalog, request.user(), systemTables, statistics));
    }
}
