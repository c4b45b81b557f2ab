package dev.sideduck.protocol.http;

import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The forms in which rows are sent. */
public enum ResultFormat {
    JSON(JsonStreams.MEDIA_TYPE),
    NDJSON("application/x-ndjson"),
    /** Text that a spreadsheet would run as a formula starts with an apostrophe. */
    CSV("text/csv; charset=utf-8"),
    RAW_CSV("text/csv; charset=utf-8"),
    ARROW("application/vnd.apache.arrow.stream");

    private final String mediaType;

    ResultFormat(String mediaType) {
        this.mediaType = mediaType;
    }

    public String mediaType() {
        return mediaType;
    }

    /** The format that an Accept header prefers. Among equals a named type beats a wildcard, and then the first wins. */
    public static ResultFormat accepted(@Nullable String header) {
        if (header == null || header.isBlank()) {
            return JSON;
        }
        ResultFormat best = null;
        double bestQuality = 0;
        for (String range : header.toLowerCase(Locale.ROOT).replace(" ", "").split(",", -1)) {
            List<String> parts = List.of(range.split(";", -1));
            ResultFormat format = named(parts);
            double quality = quality(parts) - (parts.get(0).endsWith("*") ? 1e-4 : 0);
            if (format != null && quality > bestQuality) {
                best = format;
                bestQuality = quality;
            }
        }
        if (best == null) {
            throw new Problem(
                    HttpResponseStatus.NOT_ACCEPTABLE,
                    "Accept one of application/json, application/x-ndjson, text/csv or " + ARROW.mediaType);
        }
        return best;
    }

    private static @Nullable ResultFormat named(List<String> parts) {
        return switch (parts.get(0)) {
            case JsonStreams.MEDIA_TYPE, "application/*", "*/*" -> JSON;
            case "application/x-ndjson", "application/ndjson", "application/jsonl" -> NDJSON;
            case "text/csv", "text/*" -> parts.contains("raw=true") ? RAW_CSV : CSV;
            case "application/vnd.apache.arrow.stream" -> ARROW;
            default -> null;
        };
    }

    private static double quality(List<String> parts) {
        return parts.stream()
                .filter(part -> part.matches("q=(\\d\\.?\\d{0,3}|\\.\\d{1,3})"))
                .mapToDouble(part -> Double.parseDouble(part.substring(2)))
                .findFirst()
                .orElse(1);
    }
}
