package dev.sideduck.proxy.lake;

import dev.sideduck.testkit.FreePorts;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.rest.HTTPRequest;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.responses.ErrorResponse;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.eclipse.jetty.server.Server;

/** Iceberg's own REST catalog on loopback. It can lose the answer to a commit. */
final class RestCatalogServer implements AutoCloseable {
    private final int port = FreePorts.free();
    private final Server server = new Server(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
    final AtomicInteger transactions = new AtomicInteger();
    final AtomicInteger answersToLose = new AtomicInteger();
    volatile Runnable beforeCommit = () -> {};

    RestCatalogServer(Catalog behind) {
        ServletContextHandler handler = new ServletContextHandler();
        handler.addServlet(new ServletHolder(new RESTCatalogServlet(new Adapter(behind))), "/*");
        server.setHandler(handler);
        try {
            server.start();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    String address() {
        return "http://" + FreePorts.LOOPBACK + ":" + port;
    }

    private final class Adapter extends RESTCatalogAdapter {
        Adapter(Catalog behind) {
            super(behind);
        }

        @Override
        protected <T extends RESTResponse> T execute(
                HTTPRequest request,
                Class<T> type,
                Consumer<ErrorResponse> onError,
                Consumer<Map<String, String>> onHeaders) {
            boolean isTransaction = request.path().endsWith("transactions/commit");
            if (!isTransaction
                    && !(request.method() == HTTPRequest.HTTPMethod.POST
                            && request.path().matches(".*/tables/[^/]+"))) {
                return super.execute(request, type, onError, onHeaders);
            }
            beforeCommit.run();
            T response = super.execute(request, type, onError, onHeaders);
            transactions.addAndGet(isTransaction ? 1 : 0);
            if (answersToLose.getAndUpdate(left -> Math.max(0, left - 1)) > 0) {
                onError.accept(ErrorResponse.builder()
                        .responseCode(500)
                        .withType("Lost")
                        .withMessage("The answer was lost")
                        .build());
            }
            return response;
        }
    }

    @Override
    public void close() {
        try {
            server.stop();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
