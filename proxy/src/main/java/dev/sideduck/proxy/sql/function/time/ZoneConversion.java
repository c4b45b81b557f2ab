package dev.sideduck.proxy.sql.function.time;

import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BIGINT;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BOOLEAN;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.VARCHAR;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.NamedZones;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.expr.DateRules;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.JavaFunction;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.Temporals;
import dev.sideduck.proxy.sql.expr.ZoneOffsets;
import dev.sideduck.proxy.sql.function.Call;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** CONVERT_TZ. A time outside the range of Unix time stays as it is, and a zone that the source lacks gives NULL. */
final class ZoneConversion {
    private static final Pattern OFFSET = Pattern.compile("([-+])0*(\\d{0,2}):0*(\\d{1,2})");
    /** Lets a Java function reach the source's zones. There is one entry for each source. */
    private static final Cache<Long, NamedZones> SOURCES =
            Caffeine.newBuilder().weakValues().build();

    static final JavaFunction CONVERT = JavaFunction.of(
                    "convert_tz", BIGINT, List.of(BIGINT, VARCHAR, VARCHAR, BIGINT, BOOLEAN, BIGINT), in -> {
                        Function<String, Object> lookup = name -> {
                            in.checkInterrupt();
                            ZoneId zone =
                                    zone(name, Objects.requireNonNull(SOURCES.getIfPresent(in.integer(3))), in.bool(4));
                            return zone == null ? name : ZoneOffsets.of(zone);
                        };
                        if (!(in.parsed(1, Object.class, lookup) instanceof ZoneOffsets from)
                                || !(in.parsed(2, Object.class, lookup) instanceof ZoneOffsets to)) {
                            return null;
                        }
                        long instant = from.toInstant(in.integer(0));
                        // A negative end stands for a server whose range is not known beyond it.
                        if (instant >= Moments.MILLION && instant < Math.abs(in.integer(5))) {
                            return to.toLocal(instant);
                        } else if (in.integer(5) < 0) {
                            throw QueryException.notSupported("CONVERT_TZ outside the years 1970 to 2037");
                        }
                        return in.integer(0);
                    })
            .streaming();

    private ZoneConversion() {}

    static Expr apply(Call call) {
        Expr time = Temporals.toDateTime(
                Temporals.read(Moments.measurable(call, 0), DateRules.Use.CALCULATED, call.settings()));
        Settings settings = call.settings();
        long source = System.identityHashCode(settings.zones());
        SOURCES.put(source, settings.zones());
        boolean wide = !settings.mariaDb() && settings.version() >= 80019;
        long end = ClockFunctions.endOfUnixTime(settings);
        List<ZoneId> zones = new ArrayList<>();
        for (int i = 1; i <= 2 && call.string(i).constant() instanceof Value.Text name; i++) {
            ZoneId zone = zone(name.value(), settings.zones(), wide);
            if (zone == null) {
                // The zone tables may yet be loaded.
                call.volatiles().markSingleUse();
                return Moments.dateTime("CAST(NULL AS TIMESTAMP)", time.scale());
            }
            zones.add(zone);
        }
        String micros = zones.size() == 2
                ? Sql.let(
                        Moments.epoch(time),
                        local -> Sql.let(
                                ZoneOffsets.toInstant(local, zones.get(0)),
                                instant -> Sql.when(
                                        instant + " BETWEEN " + Moments.MILLION + " AND " + (end - 1),
                                        ZoneOffsets.toLocal(instant, zones.get(1)),
                                        local + " IS NOT NULL",
                                        ClockFunctions.outOfRange(call, local))))
                : CONVERT.call(
                        Moments.epoch(time),
                        Moments.text(call, 1),
                        Moments.text(call, 2),
                        source,
                        wide,
                        settings.mariaDb() ? -end : end);
        return Moments.dateTime(Sql.call("make_timestamp", micros), time.scale());
    }

    /** Null if the source has no such zone. Offsets were widened to -13:59 and +14:00 in MySQL 8.0.19. */
    private static @Nullable ZoneId zone(String name, NamedZones names, boolean wide) {
        Matcher offset = OFFSET.matcher(name);
        if (offset.matches()) {
            int minutes = Integer.parseInt(offset.group(3));
            int total = (Integer.parseInt("0" + offset.group(2)) * 60 + minutes)
                    * (offset.group(1).equals("-") ? -1 : 1);
            int limit = (wide ? 14 : 13) * 60;
            return minutes > 59 || total <= -limit || total > limit ? null : ZoneOffset.ofTotalSeconds(total * 60);
        }
        return names.find(name).orElse(null);
    }
}
