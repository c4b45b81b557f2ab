package dev.sideduck.replicator.pipeline;

import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.replicator.ReplicationListener;
import dev.sideduck.replicator.ReplicatorConfig;
import dev.sideduck.replicator.TableRule;
import dev.sideduck.replicator.apply.WriterCommand;
import dev.sideduck.replicator.binlog.SourceTransaction;
import dev.sideduck.replicator.binlog.TransactionAssembler;
import dev.sideduck.replicator.compact.Compactor;
import dev.sideduck.replicator.compact.FileGrowth;
import dev.sideduck.replicator.compact.Rewriter;
import dev.sideduck.replicator.copy.Copier;
import dev.sideduck.replicator.copy.CopyJob;
import dev.sideduck.replicator.copy.CopyWorkers;
import dev.sideduck.replicator.copy.SourceQuestions;
import dev.sideduck.replicator.copy.SourceSurvey;
import dev.sideduck.replicator.inspect.ServerInspector;
import dev.sideduck.replicator.position.Position;
import dev.sideduck.replicator.source.BinlogStatus;
import dev.sideduck.replicator.source.SourceCharsets;
import dev.sideduck.replicator.source.SourceConnections;
import dev.sideduck.replicator.source.SourceConnector;
import dev.sideduck.replicator.store.AdminRequests;
import dev.sideduck.replicator.store.Database;
import dev.sideduck.replicator.store.StoreConnection;
import dev.sideduck.replicator.store.StoredPosition;
import dev.sideduck.replicator.tables.Selection;
import dev.sideduck.replicator.types.Charsets;
import dev.sideduck.replicator.view.Publisher;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Connects, and runs the writer on the calling thread with the binlog reader, the prober and the copier beside it. The
 * first failure of any of them ends all; the next session starts from the last commit.
 */
public final class ReplicationSession {
    private static final Logger log = LoggerFactory.getLogger(ReplicationSession.class);

    private final ReplicatorConfig config;
    private final Database database;
    private final Publisher publisher;
    private final AdminRequests adminRequests;
    private final ReplicationListener listener;
    private final BiFunction<StoreConnection, Committer.Source, Committer> committers;
    private final SourceConnections connections;
    private final SessionThreads threads = new SessionThreads();
    private volatile @Nullable Copier copier;
    private volatile @Nullable ActiveSession link;

    ReplicationSession(
            ReplicatorConfig config,
            Database database,
            Publisher publisher,
            AdminRequests adminRequests,
            ReplicationListener listener,
            BiFunction<StoreConnection, Committer.Source, Committer> committers) {
        this.committers = committers;
        this.config = config;
        this.database = database;
        this.publisher = publisher;
        this.adminRequests = adminRequests;
        this.listener = listener;
        this.connections = new SourceConnections(new SourceConnector(config.source()));
    }

    /** Returns only after {@link #stop}. */
    public void run(@Nullable Recovery recovery)
            throws SQLException, IOException, InterruptedException, ExecutionException {

        try (StoreConnection store = database.connect().transactional()) {

            Connection control = connections.open();
            SourceServer server = ServerInspector.read(control);
            BinlogStatus status = new BinlogStatus(control, server);
            replicate(store, status, findResumption(status, recovery), recovery);
        } finally {
            database.writerPriority().release();
            connections.close();
            ActiveSession linked = link;
            if (linked != null) {
                linked.rewriter().close();
            }
            threads.stop();
            Copier started = copier;
            if (started != null) {
                started.close();
            }
            publisher.freshness().disconnected();
        }
        threads.rethrow();
    }

    private Resumption findResumption(BinlogStatus status, @Nullable Recovery recovery)
            throws SQLException, IOException, InterruptedException {
        StoredPosition checkpoint = publisher.latest().checkpoint();
        if (!TableRule.needsBinlog(config.rules())) {
            return Resumption.NO_STREAM;
        } else if (checkpoint == null || checkpoint.position().isNone()) {
            return Resumption.anew(status, "there is no position to go on from");
        } else if (adminRequests.state().startOver()) {
            return Resumption.anew(status, "an administrator asked for it");
        }
        return recovery instanceof Recovery.UnreadableBinlog
                ? Resumption.anew(status, "a part of the source's binlog cannot be read")
                : Resumption.from(checkpoint, status, connections);
    }

    private void replicate(
            StoreConnection store, BinlogStatus status, Resumption resumption, @Nullable Recovery recovery)
            throws SQLException, IOException, InterruptedException {
        SourceServer server = status.server();
        long batchBytes = config.batchBytes();
        Selection selection = new Selection(config.source().database(), config.rules(), server);
        SourceQuestions questions = new SourceQuestions(connections, server, publisher::announceWork);
        Committer.Source source =
                Committer.Source.of(server, connections.identity(), new SourceCharsets(connections), questions);
        Charsets charsets = source.charsets();
        Committer committer = committers.apply(store, source);
        if (recovery instanceof Recovery.ShortOfMemory) {
            committer.batch().claimNextSpill();
        }
        Inbox inbox = new Inbox(batchBytes / 2);
        WriterLoop writer =
                new WriterLoop(inbox, committer, publisher.freshness().demand(), batchBytes, System::nanoTime);
        publisher.freshness().demand().onArrival(inbox::wake);
        threads.onEnd(writer::stop);

        committer.run(new WriterCommand.Resume(resumption.gap()), Position.NONE, answer -> {});
        if (recovery instanceof Recovery.FailedTable failed) {
            committer.batch().skip(failed.failure());
        }
        if (resumption.gap() != null && publisher.latest().checkpoint() != null) {
            log.warn("Copying all tables again, as {}. The old copies answer meanwhile.", resumption.gap());
        }

        boolean streams = TableRule.needsBinlog(config.rules());
        TransactionAssembler assembler = new TransactionAssembler(
                server,
                charsets,
                resumption.at(),
                resumption.gtids(),
                batchBytes / 2,
                config.mostRowBytes(),
                inbox::put);
        BinlogStatus probes = new BinlogStatus(connections.openForProbes(), server);
        boolean continues = resumption.gap() == null && publisher.latest().checkpoint() != null;
        SourceMonitor monitor = new SourceMonitor(
                probes, config, publisher.freshness(), continues, assembler::lastWrite, this::startOverNextTime);
        Prober prober = new Prober(probes, streams, publisher.freshness(), committer.latencies(), monitor);
        if (streams) {
            threads.start("sideduck-binlog", () -> assembler.follow(resumption.start(connections)));
        } else {
            inbox.put(new SourceTransaction(List.of(), Position.NONE, null, 0, null, 0));
        }
        Copier newCopier = new Copier(
                new CopyWorkers(connections, server, database, config.mostRowBytes()),
                writer,
                publisher,
                adminRequests,
                selection,
                charsets,
                listener,
                config.bufferBytes() / 2);
        copier = newCopier;
        publisher.onWork(newCopier::wake);
        SourceSurvey survey = new SourceSurvey(status, connections, questions, selection, config, writer);
        threads.start("sideduck-prober", prober::run);
        threads.start("sideduck-copier", () -> {
            // A request to start over is fulfilled once a position of the new stream is committed.
            Position start = writer.call(new WriterCommand.ReadMark()).position();
            log.info("Connected to {}{}", config.source(), streams ? ", following the binlog from " + start : "");
            adminRequests.change(state ->
                    state.withResyncs(state.resyncs(), state.startOver() && resumption.gap() == null && streams));
            newCopier.run(survey);
        });
        Rewriter rewriter = new Rewriter(database, writer, selection, charsets, server.mariaDb());
        link = new ActiveSession(connections, server, charsets, writer, rewriter, config.mostRowBytes());
        threads.start("sideduck-compactor", new Compactor(database, publisher, committer.checkpoints(), rewriter)::run);
        threads.start("sideduck-file-growth", new FileGrowth(database)::run);
        writer.run();
    }

    private void startOverNextTime() {
        if (!adminRequests.state().startOver()) {
            adminRequests.change(state -> state.withResyncs(state.resyncs(), true));
        }
    }

    public Collection<CopyJob> copies() {
        Copier started = copier;
        return started == null ? List.of() : started.running();
    }

    @Nullable
    ActiveSession link() {
        return link;
    }

    /** Safe from any thread. */
    public void stop() {
        threads.end(null);
        connections.close();
    }
}
