package dev.sideduck.replicator.lake;

import dev.sideduck.replicator.check.Finding;
import dev.sideduck.replicator.lake.catalog.LakeCatalog;
import dev.sideduck.replicator.lake.catalog.LakeSettings;
import java.io.IOException;
import java.nio.file.Path;

/** Tests the access to the lake. */
public final class LakeCheck {
    private static final String NAME = "lake";

    private LakeCheck() {}

    public static Finding run(LakeSettings settings) {
        try (LakeCatalog catalog = new LakeCatalog(settings, Path.of(System.getProperty("java.io.tmpdir")))) {
            catalog.probe();
            return new Finding(
                    NAME,
                    Finding.Status.OK,
                    settings.location() + " can be written"
                            + (settings.catalog() == null ? "" : ", and the catalog answers"),
                    "");
        } catch (IOException | RuntimeException e) {
            return new Finding(
                    NAME,
                    Finding.Status.FAILURE,
                    settings.describe(e),
                    settings.location().startsWith("file:") && settings.catalog() == null
                            ? "Give a writable folder as --lake."
                            : "Check lake, lake_catalog and lake_properties. S3 needs a region and credentials, such as AWS_REGION,\n"
                                    + "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, that may put, get, list and delete objects there.");
        }
    }
}
