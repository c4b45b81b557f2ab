package dev.sideduck.proxy.session;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.SourceServer;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The values of {@code time_zone}. */
final class TimeZones {
    private static final Pattern OFFSET = Pattern.compile("([+-])(\\d{1,2}):([0-5]?\\d)");
    private static final int MAX_MINUTES = 14 * 60;
    private static final Map<String, String> REGIONS = ZoneId.getAvailableZoneIds().stream()
            .collect(Collectors.toMap(id -> id.toUpperCase(Locale.ROOT), id -> id));

    private TimeZones() {}

    /** The setting as MySQL would show it. */
    static String normalize(String setting, @Nullable SourceServer source) {
        ZoneId zone = resolve(setting, source);
        if (setting.equalsIgnoreCase("SYSTEM")) {
            return "SYSTEM";
        }
        return !OFFSET.matcher(setting).matches() ? setting : zone.equals(ZoneOffset.UTC) ? "+00:00" : zone.getId();
    }

    static ZoneId resolve(String setting, @Nullable SourceServer source) {
        if (source != null && setting.equalsIgnoreCase(source.variable("time_zone", "SYSTEM"))) {
            return source.zone();
        }
        if (setting.equalsIgnoreCase("SYSTEM")) {
            if (source != null && !source.variable("system_time_zone", "").equals("UTC")) {
                throw QueryException.notSupported("the time zone SYSTEM where it is not the source's default");
            }
            return ZoneOffset.UTC;
        }
        Matcher offset = OFFSET.matcher(setting);
        if (offset.matches()) {
            int minutes = Integer.parseInt(offset.group(2)) * 60 + Integer.parseInt(offset.group(3));
            minutes *= offset.group(1).equals("-") ? -1 : 1;
            if (minutes > -MAX_MINUTES && minutes <= MAX_MINUTES) {
                return ZoneOffset.ofTotalSeconds(minutes * 60);
            }
        }
        String region = REGIONS.get(setting.toUpperCase(Locale.ROOT));
        if (region == null) {
            throw new QueryException(ErrorCode.UNKNOWN_TIME_ZONE, "Unknown or incorrect time zone: '" + setting + "'");
        }
        return ZoneId.of(region);
    }
}
