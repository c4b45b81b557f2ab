package dev.sideduck.proxy.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.ChildProcess;
import dev.sideduck.testkit.FreePorts;
import dev.sideduck.testkit.Http;
import dev.sideduck.testkit.Programs;
import dev.sideduck.testkit.ScratchDirectory;
import java.net.http.HttpResponse.BodyHandlers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Headless Chromium, driven through the few WebDriver calls that the status page's test needs. */
final class Browser implements AutoCloseable {
    private final ScratchDirectory directory = new ScratchDirectory("sideduck-browser");
    private final ChildProcess driver;
    private final Http http;
    private final String session;

    Browser() {
        int port = FreePorts.free();
        http = new Http(port);
        driver = ChildProcess.start(
                new ProcessBuilder("chromedriver", "--port=" + port), directory.resolve("driver.log"));
        Await.until("chromedriver", () -> http.isOk("/status"));
        List<String> flags = new ArrayList<>(List.of(
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                "--user-data-dir=" + directory.resolve("profile")));
        if (System.getProperty("user.name").equals("root")) {
            flags.add("--no-sandbox");
        }
        Map<String, ?> options =
                Map.of("binary", Programs.onPath("chromium").orElseThrow().toString(), "args", flags);
        session = "/session/"
                + call("/session", Map.of("capabilities", Map.of("alwaysMatch", Map.of("goog:chromeOptions", options))))
                        .path("sessionId")
                        .asText();
    }

    static boolean isInstalled() {
        return Programs.onPath("chromium").isPresent()
                && Programs.onPath("chromedriver").isPresent();
    }

    private JsonNode call(String path, Map<String, ?> body) {
        return Http.okJson(http.post(path, body)).path("value");
    }

    private JsonNode find(String selector) {
        return call(session + "/elements", Map.of("using", "css selector", "value", selector));
    }

    private String element(String selector) {
        return session + "/element/" + find(selector).get(0).elements().next().asText();
    }

    void open(String url) {
        call(session + "/url", Map.of("url", url));
    }

    String text(String selector) {
        return Http.okJson(http.get(element(selector) + "/text")).path("value").asText();
    }

    int count(String selector) {
        return find(selector).size();
    }

    void type(String selector, String text) {
        call(element(selector) + "/value", Map.of("text", text));
    }

    void click(String selector) {
        call(element(selector) + "/click", Map.of());
    }

    @Override
    public void close() {
        try (directory;
                driver) {
            Http.send(http.request(session).DELETE().build(), BodyHandlers.discarding());
        }
    }
}
