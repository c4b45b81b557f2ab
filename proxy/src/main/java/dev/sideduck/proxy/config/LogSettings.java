package dev.sideduck.proxy.config;

/** How to log. */
public record LogSettings(Format format, Level level) {
    /** One line of text or one JSON object for each event. */
    public enum Format {
        TEXT,
        JSON
    }

    /** The least that is logged. */
    public enum Level {
        DEBUG,
        INFO,
        WARN,
        ERROR
    }

    public static LogSettings of(Layers layers) {
        return new LogSettings(
                layers.get(Key.LOG_FORMAT).choice(Format.class),
                layers.get(Key.LOG_LEVEL).choice(Level.class));
    }
}
