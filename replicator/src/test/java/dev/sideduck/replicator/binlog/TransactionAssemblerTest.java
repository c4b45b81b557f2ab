package dev.sideduck.replicator.binlog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.replicator.position.FileOffset;
import dev.sideduck.replicator.position.GtidSet;
import dev.sideduck.replicator.position.Position;
import dev.sideduck.replicator.types.Charsets;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TransactionAssemblerTest {
    private static final SourceServer SERVER = new SourceServer(false, 80400, "UTC", Map.of(), Map.of(), Map.of());
    private static final int PART_BYTES = 2000;
    private static final int MAX_EVENT_BYTES = 10_000;

    private final BinlogBuilder binlog = BinlogBuilder.dump();
    private final List<SourceTransaction> transactions = new ArrayList<>();
    private FileOffset resumeAt;

    @Test
    void givesAPositionOnlyBetweenTransactions() throws Exception {
        binlog.gtid(1)
                .query("BEGIN")
                .insert("a", 10)
                .insert("b", 10)
                .commit()
                .gtid(2)
                .query("DROP TABLE c");
        long end = binlog.offset();
        binlog.gtid(3).query("BEGIN").insert("a", 10);
        assertThat(read()).containsExactly("a b.", "DROP TABLE c.");
        assertThat(lastPosition().at()).isEqualTo(new FileOffset(BinlogBuilder.FILE, end));
        assertThat(lastPosition().gtids()).hasToString(BinlogBuilder.UUID + ":1-2");
    }

    @Test
    void passesOverWhatWasAppliedAlready() throws Exception {
        binlog.gtid(1)
                .compressed(inner -> inner.query("BEGIN").insert("old", 50_000).commit());
        resumeAt = new FileOffset(BinlogBuilder.FILE, binlog.offset());
        binlog.gtid(2).query("BEGIN").insert("new", 10).commit();
        assertThat(read()).containsExactly("new.");
        assertThat(transactions.get(0).end().at()).isEqualTo(resumeAt);
    }

    @Test
    void dropsRolledBackRowsOrReportsThemIfTheyWereHandedOn() throws Exception {
        binlog.gtid(1).query("BEGIN").insert("a", 10).query("SAVEPOINT `s`").insert("b", 10);
        binlog.query("ROLLBACK TO `S`").commit();
        binlog.gtid(2).query("BEGIN").insert("a", PART_BYTES).insert("b", 10).query("ROLLBACK");
        assertThat(read()).containsExactly("a.", "a", "undone a.");
    }

    @Test
    void tellsTheStepsOfAnXaTransaction() throws Exception {
        binlog.gtid(1).query("XA START X'61',X'',1").insert("a", 10).query("XA END X'61',X'',1");
        binlog.event(EventType.XA_PREPARE, body -> body.put(0)).gtid(2).query("XA COMMIT X'61',X'',1");
        read();
        assertThat(transactions.subList(transactions.size() - 2, transactions.size()))
                .extracting(SourceTransaction::xa)
                .containsExactly(
                        new SourceTransaction.Xa("x'61',x'',1", SourceTransaction.Xa.Step.PREPARE),
                        new SourceTransaction.Xa("x'61',x'',1", SourceTransaction.Xa.Step.COMMIT));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void skipsAnEventOverTheLimitAndKeepsTheRestOfItsTransaction(boolean compressed) throws Exception {
        transaction(
                compressed,
                inner -> inner.insert("a", 10).insert("huge", 300_000).insert("b", 10));
        assertThat(read()).containsExactly("a too large: huge, 300 KB b.");
    }

    @Test
    void streamsACompressedTransactionThatIsOverTheLimitOnlyAsAWhole() throws Exception {
        transaction(true, inner -> inner.insert("a", 9000).insert("b", 9001).insert("c", 9002));
        assertThat(read()).containsExactly("a", "b", "c.");
    }

    @Test
    void hasHandedOnEverythingBeforeItReadsALargeEvent() throws Exception {
        transaction(false, inner -> inner.insert("a", 10).insert("b", 9000));
        assertThat(read()).containsExactly("a", "b.");
        assertThat(transactions.get(transactions.size() - 2).changes()).isEmpty();
    }

    @Test
    void reportsAGapForWhatItCannotRead() throws Exception {
        binlog.gtid(1).query("DROP TABLE t /* " + "x".repeat(MAX_EVENT_BYTES) + " */");
        binlog.event(EventType.INCIDENT, body -> body.putZeros(3)).event(99, body -> body.put(0));
        assertThat(read()).containsExactly("gap.", "gap.", "gap.");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void neverEndsATransactionThatHasADamagedByte(boolean compressed) {
        transaction(
                compressed,
                inner -> inner.insert("a", 100).insert("huge", 30_000).insert("b", 100));
        Random random = new Random(1);
        for (int round = 0; round < 300; round++) {
            byte[] event = binlog.events.get(random.nextInt(3, binlog.events.size()));
            int at = round % 2 == 0 ? random.nextInt(event.length) : event.length - 1 - random.nextInt(20);
            event[at] ^= 0x40;
            transactions.clear();
            assertThatThrownBy(this::read).isInstanceOf(DamagedBinlogException.class);
            assertThat(lastPosition().gtids().isEmpty()).isTrue();
            event[at] ^= 0x40;
        }
    }

    private void transaction(boolean compressed, Consumer<BinlogBuilder> rows) {
        Consumer<BinlogBuilder> whole = inner -> {
            rows.accept(inner.query("BEGIN"));
            inner.commit();
        };
        if (compressed) {
            binlog.gtid(1).compressed(whole);
        } else {
            whole.accept(binlog.gtid(1));
        }
    }

    /** The parts that have changes. A full stop marks the end of a transaction. */
    private List<String> read() throws IOException, InterruptedException {
        TransactionAssembler assembler = new TransactionAssembler(
                SERVER,
                new Charsets((charset, prefix) -> List.of(), SERVER),
                resumeAt,
                GtidSet.parse(false, ""),
                PART_BYTES,
                MAX_EVENT_BYTES,
                transactions::add);
        for (byte[] event : binlog.events) {
            assembler.accept(new ByteArrayInputStream(event));
        }
        return transactions.stream()
                .filter(part -> !part.changes().isEmpty())
                .map(part -> part.changes().stream()
                        .map(TransactionAssemblerTest::describe)
                        .collect(Collectors.joining(" ", "", part.end() == null ? "" : ".")))
                .toList();
    }

    private static String describe(Change change) {
        if (change instanceof RowsEvent rows) {
            return rows.table().name().table();
        } else if (change instanceof Change.TooLarge large) {
            return "too large: " + large.table().table() + ", " + large.bytes() / 1000 + " KB";
        } else if (change instanceof Change.Undone undone) {
            return "undone " + undone.table().table();
        }
        return change instanceof Change.Statement statement
                ? statement.statement().sql()
                : "gap";
    }

    private Position lastPosition() {
        return transactions.stream()
                .filter(part -> part.end() != null)
                .reduce((earlier, later) -> later)
                .orElseThrow()
                .end();
    }
}
