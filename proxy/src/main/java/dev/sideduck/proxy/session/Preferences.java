package dev.sideduck.proxy.session;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.NamedZones;
import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.proxy.query.request.Dialect;
import dev.sideduck.proxy.query.request.QueryOptions;
import dev.sideduck.proxy.query.request.ResultForm;
import dev.sideduck.proxy.result.ClientCharset;
import dev.sideduck.proxy.result.DisplaySettings;
import dev.sideduck.proxy.sql.Settings;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/** The variables that every statement needs, parsed once for as long as none changes. */
public final class Preferences {
    private final @Nullable SourceServer source;
    private final long version;
    private final Settings settings;
    private final DisplaySettings format;
    private final QueryOptions options;
    private final ClientCharset clientCharset;
    private final boolean autocommit;
    private final boolean backslashEscapes;

    Preferences(SystemVariables variables, @Nullable String database) {
        source = variables.globals().source();
        version = variables.version();
        NamedZones zones = variables.globals().zones();
        ZoneId zone = asOnSource(variables.text("time_zone"), source, zones);
        settings = Settings.of(
                        source != null && source.mariaDb(),
                        source == null ? Globals.VERSION_BEFORE_CONTACT : source.version(),
                        database,
                        zone,
                        (name, fallback) -> variables.find(name, false).orElse(fallback))
                .withZones(zones);
        format = new DisplaySettings(
                zone,
                ClientCharset.named(variables.text("character_set_results")).orElse(null));
        clientCharset =
                ClientCharset.named(variables.text("character_set_client")).orElse(ClientCharset.UTF8MB4);
        autocommit = variables.isOn("autocommit");
        backslashEscapes = !settings.sqlMode().has("NO_BACKSLASH_ESCAPES");
        options = new QueryOptions(
                variables.text(Globals.DIALECT).equals("duckdb") ? Dialect.DUCKDB : Dialect.MYSQL,
                variables.isOn(Globals.FRESH),
                duration(variables.text(Globals.MAX_LAG), 9),
                settings.mariaDb()
                        ? duration(variables.text("max_statement_time"), 9)
                        : duration(variables.text("max_execution_time"), 6),
                ResultForm.MYSQL,
                variables.isOn(Globals.MIXED),
                variables.isOn(Globals.OWN_WRITES));
    }

    /** A name that the source lacks, or cannot be asked about, keeps the rules that come with Java. */
    private static ZoneId asOnSource(String setting, @Nullable SourceServer source, NamedZones zones) {
        ZoneId zone = TimeZones.resolve(setting, source);
        try {
            return zone.getRules().isFixedOffset() || setting.equalsIgnoreCase("SYSTEM")
                    ? zone
                    : zones.find(setting).orElse(zone);
        } catch (QueryException e) {
            return zone;
        }
    }

    /** Zero means no limit. */
    private static @Nullable Duration duration(String number, int digitsToNanos) {
        long nanos = number.isEmpty()
                ? 0
                : new BigDecimal(number).movePointRight(digitsToNanos).longValue();
        return nanos == 0 ? null : Duration.ofNanos(nanos);
    }

    @SuppressWarnings("ReferenceEquality")
    boolean isCurrent(SystemVariables variables) {
        return version == variables.version() && source == variables.globals().source();
    }

    public Settings settings() {
        return settings;
    }

    public DisplaySettings format() {
        return format;
    }

    public QueryOptions options() {
        return options;
    }

    public ClientCharset clientCharset() {
        return clientCharset;
    }

    public boolean autocommit() {
        return autocommit;
    }

    public boolean backslashEscapes() {
        return backslashEscapes;
    }
}
