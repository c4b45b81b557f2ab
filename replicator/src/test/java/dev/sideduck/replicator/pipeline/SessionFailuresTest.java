package dev.sideduck.replicator.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.ReplicatorConfig;
import dev.sideduck.replicator.SourceConfig;
import dev.sideduck.replicator.tables.Suspect;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SessionFailuresTest {
    private static final Suspect DOCS = new Suspect(new TableName("shop", "docs"), false);
    private static final SourceConfig SOURCE =
            new SourceConfig("db", 3306, "reader", () -> "", null, SourceConfig.TlsMode.DISABLED, null);

    private final SessionFailures failures =
            new SessionFailures(new ReplicatorConfig(SOURCE, Path.of("data"), List.of(), 0, 0));

    static Stream<Throwable> ownFailures() {
        return Stream.of(new OutOfMemoryError(), new IllegalStateException("row data"), new StackOverflowError());
    }

    @ParameterizedTest
    @MethodSource("ownFailures")
    void aFailureThatRepeatsAtOnePlaceIsBlamedOnItsTable(Throwable cause) {
        List<SessionFailures.Verdict> verdicts =
                repeat(SessionFailures.REPEATS_TO_BLAME, new SessionFailures.Failure(cause, DOCS, false));
        assertThat(verdicts)
                .extracting(SessionFailures.Verdict::recovery)
                .filteredOn(Recovery.FailedTable.class::isInstance)
                .singleElement()
                .satisfies(recovery -> assertThat(
                                ((Recovery.FailedTable) recovery).failure().table())
                        .isEqualTo(DOCS.table()));
        assertThat(verdicts).allSatisfy(verdict -> {
            assertThat(verdict.trouble().severity()).isEqualTo(Trouble.Severity.STALLED);
            assertThat(verdict.trouble().message()).doesNotContain("row data");
        });
    }

    @Test
    void failuresAtDifferentPlacesBlameNoTable() {
        assertThat(repeat(20, new SessionFailures.Failure(new OutOfMemoryError(), DOCS, true)))
                .allMatch(verdict -> verdict.recovery() == null);
    }

    @Test
    void aCopyThatKeepsFailingIsBlamedWhileTheStreamMoves() {
        Suspect copy = new Suspect(DOCS.table(), true);
        assertThat(repeat(
                        SessionFailures.REPEATS_TO_BLAME,
                        new SessionFailures.Failure(new OutOfMemoryError(), copy, true)))
                .last()
                .extracting(SessionFailures.Verdict::recovery)
                .isInstanceOf(Recovery.FailedTable.class);
    }

    @Test
    void aSourceThatIsDownBlamesNoTableAndNeedsNoOperator() {
        assertThat(repeat(
                        20,
                        new SessionFailures.Failure(new UncheckedIOException(new IOException("reset")), DOCS, false)))
                .allMatch(verdict ->
                        verdict.recovery() == null && !verdict.trouble().needsOperator());
    }

    @Test
    void aFailureThatRepeatsWithNoTableToBlameStopsReplication() {
        assertThat(repeat(10, new SessionFailures.Failure(new OutOfMemoryError(), null, false)))
                .last()
                .matches(verdict -> verdict.trouble().needsOperator());
    }

    private List<SessionFailures.Verdict> repeat(int times, SessionFailures.Failure failure) {
        return Stream.generate(() -> failures.judge(failure)).limit(times).toList();
    }
}
