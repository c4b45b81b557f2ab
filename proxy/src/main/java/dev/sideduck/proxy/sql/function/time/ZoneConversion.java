package dev.sideduck.proxy.sql.function.time;

import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BIGINT;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.BOOLEAN;
import static dev.sideduck.proxy.sql.expr.JavaFunction.Type.VARCHAR;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.JavaFunction;
import dev.sideduck.proxy.sql.expr.Sql;
import dev.sideduck.proxy.sql.expr.Temporals;
import dev.sideduck.proxy.sql.expr.ZoneOffsets;
import dev.sideduck.proxy.sql.function.Call;
import dev.sideduck.replicator.DuckSql;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** CONVERT_TZ. A time outside the range of Unix time stays as it is, and a zone that the source lacks gives NULL. */
final class ZoneConversion {
    private static final Pattern OFFSET = Pattern.compile("([-+])0*(\\d{0,2}):0*(\\d{1,2})");
    private static final Pattern AREA = Pattern.compile(
            "(?i)(right|Africa|America|Antarctica|Arctic|Asia|Atlantic|Australia|Europe|Indian|Pacific)/.*|Factory|localtime|posixrules");

    /** By lower-case name. Java leaves out a few names of the tz database, and has some that it has dropped. */
    private static final Map<String, String> NAMES = Stream.concat(
                    ZoneId.getAvailableZoneIds().stream()
                            .filter(id -> !id.startsWith("SystemV/"))
                            .map(id -> Map.entry(id, id)),
                    Map.of(
                            "EST",
                            "-05:00",
                            "MST",
                            "-07:00",
                            "HST",
                            "-10:00",
                            "ROC",
                            "Asia/Taipei",
                            "GMT+0",
                            "Z",
                            "GMT-0",
                            "Z")
                            .entrySet()
                            .stream())
            .collect(Collectors.toUnmodifiableMap(
                    name -> name.getKey().toLowerCase(Locale.ROOT), Map.Entry::getValue, (one, other) -> one));

    static final JavaFunction CONVERT = JavaFunction.of(
                    "convert_tz", BIGINT, List.of(BIGINT, VARCHAR, VARCHAR, VARCHAR, BOOLEAN, BOOLEAN, BIGINT), in -> {
                        Function<String, Object> lookup = name -> {
                            ZoneId zone = zone(name, in.text(3), in.bool(4), in.bool(5));
                            return zone == null ? name : ZoneOffsets.of(zone);
                        };
                        if (!(in.parsed(1, Object.class, lookup) instanceof ZoneOffsets from)
                                || !(in.parsed(2, Object.class, lookup) instanceof ZoneOffsets to)) {
                            return null;
                        }
                        long instant = from.toInstant(in.integer(0));
                        // A negative end stands for a server whose range is not known beyond it.
                        if (instant >= Moments.MILLION && instant < Math.abs(in.integer(6))) {
                            return to.toLocal(instant);
                        } else if (in.integer(6) < 0) {
                            throw QueryException.notSupported("CONVERT_TZ outside the years 1970 to 2037");
                        }
                        return in.integer(0);
                    })
            .streaming();

    private ZoneConversion() {}

    static Expr apply(Call call) {
        Moments.measurable(call, 0);
        Expr time = Temporals.toDateTime(Moments.date(call, 0));
        Settings settings = call.settings();
        String system =
                settings.systemZone() == null ? "" : settings.systemZone().getId();
        boolean wide = !settings.mariaDb() && settings.version() >= 80019;
        long end = ClockFunctions.endOfUnixTime(settings);
        List<ZoneId> zones = new ArrayList<>();
        for (int i = 1; i <= 2 && call.string(i).constant() instanceof Value.Text name; i++) {
            ZoneId zone = zone(name.value(), system, settings.hasNamedZones(), wide);
            if (zone == null) {
                return Moments.dateTime("CAST(NULL AS TIMESTAMP)", time.scale());
            }
            zones.add(zone);
        }
        String micros = zones.size() == 2
                        && zones.stream().allMatch(zone -> zone.getRules().isFixedOffset())
                ? Sql.let(Moments.epoch(time), local -> {
                    String instant = ZoneOffsets.toInstant(local, zones.get(0));
                    return Sql.when(
                            instant + " BETWEEN " + Moments.MILLION + " AND " + (end - 1),
                            ZoneOffsets.toLocal(instant, zones.get(1)),
                            local + " IS NOT NULL",
                            ClockFunctions.outOfRange(call, local));
                })
                : CONVERT.call(
                        Moments.epoch(time),
                        Moments.text(call, 1),
                        Moments.text(call, 2),
                        DuckSql.string(system),
                        settings.hasNamedZones(),
                        wide,
                        settings.mariaDb() ? -end : end);
        return Moments.dateTime(Sql.call("make_timestamp", micros), time.scale());
    }

    /** Null if the source has no such zone. Offsets were widened to -13:59 and +14:00 in MySQL 8.0.19. */
    private static @Nullable ZoneId zone(String name, String system, boolean hasNames, boolean wide) {
        Matcher offset = OFFSET.matcher(name);
        if (offset.matches()) {
            int minutes = Integer.parseInt(offset.group(3));
            int total = (Integer.parseInt("0" + offset.group(2)) * 60 + minutes)
                    * (offset.group(1).equals("-") ? -1 : 1);
            int limit = (wide ? 14 : 13) * 60;
            return minutes > 59 || total <= -limit || total > limit ? null : ZoneOffset.ofTotalSeconds(total * 60);
        }
        String plain = name.stripTrailing().toLowerCase(Locale.ROOT);
        String id = plain.equals("system") ? system : hasNames ? NAMES.get(plain.replaceFirst("^posix/", "")) : null;
        if (id == null ? hasNames && AREA.matcher(plain).matches() : id.isEmpty()) {
            throw QueryException.notSupported("the time zone '" + name.substring(0, Math.min(64, name.length()))
                    + "', whose rules are not known here");
        }
        return id == null ? null : ZoneId.of(id);
    }
}
