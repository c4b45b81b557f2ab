package dev.sideduck.replicator.lake.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FolderCatalogTest {
    private static final TableIdentifier NAME = TableIdentifier.of("..", "a/é");
    private static final Schema SCHEMA = new Schema(Types.NestedField.optional(1, "n", Types.LongType.get()));

    @TempDir
    Path folder;

    private LakeCatalog catalog() {
        return new LakeCatalog(
                new LakeSettings(
                        "file://" + folder, null, Duration.ofMinutes(1), "", LakeSettings.Deletes.POSITIONS, Map.of()),
                folder);
    }

    private static TableDraft change(LakeCatalog catalog) {
        TableDraft draft = catalog.load(NAME).orElseThrow();
        draft.edit(edit -> edit.setProperties(Map.of("writer", UUID.randomUUID().toString())));
        return draft;
    }

    @Test
    void onlyOneOfTwoCreatorsWinsAndNamesStayInTheFolder() {
        try (LakeCatalog catalog = catalog()) {
            TableDraft late = catalog.create(NAME, SCHEMA, Map.of());
            catalog.commit(catalog.create(NAME, SCHEMA, Map.of()));
            assertThatThrownBy(() -> catalog.commit(late)).isInstanceOf(CommitFailedException.class);
            assertThat(folder.resolve("@002e@002e/a@002f@00e9/metadata")
                            .toFile()
                            .list())
                    .containsOnly("v1.metadata.json", "version-hint.text");
        }
    }

    @Test
    void aStaleWriterFailsAlsoWhenItsVersionsNameIsFreeAgain() {
        try (LakeCatalog catalog = catalog()) {
            catalog.commit(catalog.create(
                    NAME,
                    SCHEMA,
                    Map.of(
                            TableProperties.METADATA_DELETE_AFTER_COMMIT_ENABLED,
                            "true",
                            TableProperties.METADATA_PREVIOUS_VERSIONS_MAX,
                            "1")));
            TableDraft stale = change(catalog);
            for (int i = 0; i < 4; i++) {
                catalog.commit(change(catalog));
            }
            assertThat(folder.resolve("@002e@002e/a@002f@00e9/metadata/v2.metadata.json"))
                    .doesNotExist();
            assertThatThrownBy(() -> catalog.commit(stale)).isInstanceOf(CommitFailedException.class);
        }
    }
}
