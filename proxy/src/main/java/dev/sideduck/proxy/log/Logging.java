package dev.sideduck.proxy.log;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.AppenderBase;
import dev.sideduck.protocol.http.JsonStreams;
import dev.sideduck.proxy.config.LogSettings;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.slf4j.LoggerFactory;

/** Writes the log as text or JSON, so that no text in a message can pass for another event. */
public final class Logging extends AppenderBase<ILoggingEvent> {
    private static final DateTimeFormatter TIME = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);

    private final LogSettings.Format format;
    private final PrintStream out;
    private final RecentLog recent = new RecentLog();

    private Logging(LogSettings.Format format, PrintStream out) {
        this.format = format;
        this.out = out;
    }

    /** Takes over the process's logging. Libraries log only warnings. */
    public static RecentLog start(LogSettings settings, PrintStream out) {
        LoggerContext context = (LoggerContext) LoggerFactory.getILoggerFactory();
        context.reset();
        Logging appender = new Logging(settings.format(), out);
        appender.setContext(context);
        appender.start();
        Logger root = context.getLogger(Logger.ROOT_LOGGER_NAME);
        root.addAppender(appender);
        root.setLevel(settings.level() == LogSettings.Level.ERROR ? Level.ERROR : Level.WARN);
        // Its warnings quote addresses with their secrets, and the lake reports each failure itself.
        context.getLogger("org.apache.iceberg").setLevel(Level.OFF);
        context.getLogger("dev.sideduck")
                .setLevel(Level.toLevel(settings.level().name()));
        return appender.recent;
    }

    @Override
    protected void append(ILoggingEvent event) {
        Instant time = Instant.ofEpochMilli(event.getTimeStamp());
        String level = event.getLevel().toString();
        String message = String.valueOf(event.getFormattedMessage());
        String trace =
                event.getThrowableProxy() == null ? null : ThrowableProxyUtil.asString(event.getThrowableProxy());
        if (event.getLevel().isGreaterOrEqual(Level.INFO)) {
            recent.add(time, level.toLowerCase(Locale.ROOT), message);
        }
        if (format == LogSettings.Format.JSON) {
            out.writeBytes(JsonStreams.object(json -> {
                json.writeStringField("time", TIME.format(time));
                json.writeStringField("level", level.toLowerCase(Locale.ROOT));
                json.writeStringField("logger", event.getLoggerName());
                json.writeStringField("message", message);
                if (trace != null) {
                    json.writeStringField("exception", trace);
                }
            }));
        } else {
            String text = printable(trace == null ? message : message + "\n" + trace.stripTrailing());
            String line = TIME.format(time) + " " + (level + " ").substring(0, 5) + " " + text.replace("\n", "\n    ");
            out.writeBytes((line + "\n").getBytes(StandardCharsets.UTF_8));
        }
        out.flush();
    }

    /** Replaces the control characters that a terminal would obey, except tabs and line feeds. */
    public static String printable(String text) {
        return text.replaceAll("[\\p{Cc}&&[^\\t\\n]]", "\uFFFD");
    }
}
