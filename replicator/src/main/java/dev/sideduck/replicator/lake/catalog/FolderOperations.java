package dev.sideduck.replicator.lake.catalog;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.jspecify.annotations.Nullable;

/**
 * A table in a plain folder, laid out as Iceberg's Hadoop catalog expects. A commit creates the next version's file,
 * which only one writer can do.
 *
 * @see <a href="https://iceberg.apache.org/spec/#file-system-tables">File system tables</a>
 */
final class FolderOperations implements TableOperations {
    private static final Pattern VERSION = Pattern.compile("v(\\d{1,18})(\\.gz)?\\.metadata\\.json");
    private static final String HINT = "version-hint.text";

    private final String location;
    private final FileIO io = new FolderIO();
    private @Nullable TableMetadata current;
    private long version;

    FolderOperations(String location) {
        this.location = location;
        refresh();
    }

    @Override
    public @Nullable TableMetadata current() {
        return current;
    }

    @Override
    public @Nullable TableMetadata refresh() {
        Map.Entry<Long, String> latest = versions().lastEntry();
        if (latest == null) {
            current = null;
            version = 0;
        } else if (latest.getKey() != version) {
            current = TableMetadataParser.read(io, metadataFileLocation(latest.getValue()));
            version = latest.getKey();
        }
        return current;
    }

    /** The hint is written after a commit, so only a listing can be trusted. */
    private NavigableMap<Long, String> versions() {
        NavigableMap<Long, String> found = new TreeMap<>();
        try (Stream<Path> files = Files.list(file(""))) {
            files.map(file -> VERSION.matcher(file.toFile().getName()))
                    .filter(Matcher::matches)
                    .forEach(name -> found.put(Long.valueOf(name.group(1)), name.group()));
        } catch (NoSuchFileException none) {
            return found;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return found;
    }

    @Override
    @SuppressWarnings("ReferenceEquality") // As in Iceberg, each version is one object.
    public void commit(@Nullable TableMetadata base, TableMetadata metadata) {
        String draft = UUID.randomUUID() + ".draft.metadata.json";
        try {
            TableMetadataParser.write(metadata, io.newOutputFile(metadataFileLocation(draft)));
            // Old versions are deleted, so a free name alone does not prove that the base is the latest.
            if (refresh() != base) {
                throw new CommitFailedException("Another writer has changed %s", location);
            }
            long next = version + 1;
            // Unlike a rename, a link never replaces a file.
            Files.createLink(file("v" + next + ".metadata.json"), file(draft));
            Files.delete(file(draft));
            Files.move(Files.writeString(file(draft), Long.toString(next)), file(HINT), StandardCopyOption.ATOMIC_MOVE);
            FolderIO.force(file(""));
        } catch (FileAlreadyExistsException e) {
            throw new CommitFailedException(e, "Another writer has changed %s", location);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            io.deleteFile(metadataFileLocation(draft));
        }
        CatalogUtil.deleteRemovedMetadataFiles(io, base, metadata);
    }

    /** The latest version goes last, so that a crash leaves no older one in force. */
    void drop() {
        io.deleteFile(metadataFileLocation(HINT));
        versions().values().forEach(name -> io.deleteFile(metadataFileLocation(name)));
    }

    private Path file(String name) {
        return FolderIO.path(metadataFileLocation(name));
    }

    @Override
    public FileIO io() {
        return io;
    }

    @Override
    public String metadataFileLocation(String name) {
        return location + "/metadata/" + name;
    }

    @Override
    public LocationProvider locationProvider() {
        return LocationProviders.locationsFor(location, Map.of());
    }
}
