package dev.sideduck.replicator.lake.catalog;

import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where the lake is, and how it is written.
 *
 * @param location an {@code s3://} or {@code file://} address without a slash at the end
 * @param catalog the address of a REST or JDBC catalog; null for a plain folder
 * @param prefix goes before each database's name, so that shards can share a catalog
 * @param properties for Iceberg's catalog and storage clients; they may hold secrets
 */
public record LakeSettings(
        String location,
        @Nullable String catalog,
        Duration every,
        String prefix,
        Deletes deletes,
        Map<String, String> properties) {
    private static final Pattern SECRET_KEY =
            Pattern.compile("(?i)secret|password|token|credential|key$|authorization");
    private static final Pattern SECRET_IN_URL = Pattern.compile("(?i)(?<=//)[^/@\\s]*@|(?<=password=)[^&\\s]*");

    /** How rows are taken out of a data file. */
    public enum Deletes {
        /** Position delete files, in format version 2. */
        POSITIONS,
        /** Deletion vectors, in format version 3. */
        VECTORS
    }

    public int formatVersion() {
        return deletes == Deletes.VECTORS ? 3 : 2;
    }

    /** A failure in one line, without the secrets that libraries put into their messages. */
    public String describe(Throwable failure) {
        return describe(failure, properties);
    }

    static String describe(Throwable failure, Map<String, String> properties) {
        Throwable root = failure;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            root = cause;
        }
        String text = Objects.toString(failure.getMessage(), failure.getClass().getSimpleName());
        if (!text.contains(Objects.toString(root.getMessage(), ""))) {
            text += " (" + root.getMessage() + ")";
        }
        for (Map.Entry<String, String> property : properties.entrySet()) {
            if (SECRET_KEY.matcher(property.getKey()).find()
                    && !property.getValue().isEmpty()) {
                text = text.replace(property.getValue(), "***");
            }
        }
        return SECRET_IN_URL
                .matcher(text)
                .replaceAll("***")
                .replaceAll("\\s+", " ")
                .strip();
    }

    @Override
    public String toString() {
        return location;
    }
}
