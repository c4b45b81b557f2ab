package dev.sideduck.proxy.http;

import dev.sideduck.protocol.http.Exchange;
import dev.sideduck.protocol.http.Problem;
import dev.sideduck.protocol.http.ResponseStream;
import dev.sideduck.proxy.auth.User;
import dev.sideduck.replicator.ReplicaStatus;
import dev.sideduck.replicator.backup.BackupException;
import dev.sideduck.replicator.backup.BackupFormat;
import dev.sideduck.replicator.backup.Manifest;
import dev.sideduck.replicator.service.Replica;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** {@code GET /v1/backup}. A download may last long, so it has a thread of its own rather than a query's. */
public final class BackupEndpoint implements Endpoint {
    public static final String PATH = "/v1/backup";

    private static final Logger log = LoggerFactory.getLogger(BackupEndpoint.class);
    private static final String MEDIA_TYPE = "application/zip";
    private static final String WITH_FORMAT = PATH + "?format=";
    private static final int MOST_DOWNLOADS = 128;

    private final Replica replica;
    private final Semaphore downloads = new Semaphore(MOST_DOWNLOADS);

    BackupEndpoint(Replica replica) {
        this.replica = replica;
    }

    @Override
    public void answer(Exchange exchange, User user) {
        AdminEndpoint.requireAdministrator(user);
        BackupFormat format = format(exchange.request().uri());
        // A copy whose source is gone is worth saving all the more.
        boolean stopped = replica.status().state() == ReplicaStatus.State.STOPPED;
        if (stopped ? replica.latest().catalog().tables().isEmpty() : !replica.isReady()) {
            throw unavailable("This sidecar is not ready: not every table has had its first copy");
        } else if (exchange.request().method().equals(HttpMethod.HEAD)) {
            exchange.send(HttpResponseStatus.OK, MEDIA_TYPE, new byte[0]);
        } else if (downloads.tryAcquire()) {
            Thread thread = new Thread(() -> send(exchange, format, user), "backup-download");
            thread.setDaemon(true);
            thread.start();
        } else {
            throw unavailable("This sidecar is sending " + MOST_DOWNLOADS + " backups already");
        }
    }

    private static BackupFormat format(String uri) {
        return uri.equals(PATH)
                ? BackupFormat.SIDEDUCK
                : BackupFormat.named(uri.replace(WITH_FORMAT, ""))
                        .orElseThrow(() -> Problem.badRequest("This takes only ?format=sideduck or ?format=parquet"));
    }

    private static Problem unavailable(String detail) {
        return new Problem(HttpResponseStatus.SERVICE_UNAVAILABLE, detail, Map.of("retry-after", "5"), json -> {});
    }

    private void send(Exchange exchange, BackupFormat format, User user) {
        exchange.headers().set(HttpHeaderNames.CONTENT_DISPOSITION, "attachment; filename=" + format.word() + ".zip");
        try (ResponseStream body = new ResponseStream(exchange, MEDIA_TYPE, () -> {})) {
            Manifest manifest = replica.backups().write(format, pushing(body));
            body.finish();
            log.info("Sent '{}' a backup of {} bytes, as of {}", user, manifest.bytes(), manifest.position());
        } catch (BackupException | RuntimeException | OutOfMemoryError e) {
            log.warn("The backup failed: {}", e.getMessage());
            exchange.headers().remove(HttpHeaderNames.CONTENT_DISPOSITION);
            exchange.send(unavailable("The backup failed: " + e.getMessage()));
        } catch (IOException e) {
            log.info("A backup was not sent to its end: {}", e.getMessage());
            exchange.drop();
        } finally {
            downloads.release();
        }
    }

    private static OutputStream pushing(ResponseStream body) {
        return new FilterOutputStream(body) {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                body.write(bytes, offset, length);
            }

            @Override
            public void flush() throws IOException {
                body.push();
            }
        };
    }
}
