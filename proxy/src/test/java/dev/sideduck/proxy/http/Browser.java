package dev.sideduck.proxy.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sideduck.testkit.Await;
import dev.sideduck.testkit.ChildProcess;
import dev.sideduck.testkit.FreePorts;
import dev.sideduck.testkit.Http;
import dev.sideduck.testkit.Programs;
import dev.sideduck.testkit.ScratchDirectory;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Headless Chromium, driven through the few WebDriver calls that the status page's tests need. */
final class Browser implements AutoCloseable {
    static final String TAB = "\uE004";
    static final String ENTER = "\uE007";
    static final String ARROW_DOWN = "\uE015";

    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final ScratchDirectory directory = new ScratchDirectory("sideduck-browser");
    private final ChildProcess driver;
    private final Http http;
    private final String session;

    Browser() {
        assertThat(Programs.onPath("chromedriver"))
                .withFailMessage("Install chromium and chromium-driver")
                .isPresent();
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

    /** Waits until the element shows each of the texts. */
    void await(String selector, String... texts) {
        Await.untilPasses(
                PATIENCE, () -> assertThat(text(selector)).as(selector).contains(texts));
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

    /** Presses a key, wherever the focus is. */
    void press(String key) {
        List<?> strokes = List.of(Map.of("type", "keyDown", "value", key), Map.of("type", "keyUp", "value", key));
        call(session + "/actions", Map.of("actions", List.of(Map.of("type", "key", "id", "keys", "actions", strokes))));
    }

    /** Says yes to the open dialog, and returns its question. */
    String confirm() {
        return answerDialog("accept");
    }

    String decline() {
        return answerDialog("dismiss");
    }

    private String answerDialog(String answer) {
        String question =
                Http.okJson(http.get(session + "/alert/text")).path("value").asText();
        call(session + "/alert/" + answer, Map.of());
        return question;
    }

    JsonNode evaluate(String expression) {
        return call(session + "/execute/sync", Map.of("script", "return " + expression, "args", List.of()));
    }

    /** Whether the element lies inside the window, with nothing scrolled out of sight or cut off. */
    boolean isInSight(String selector) {
        return evaluate("""
                (node => {
                  const box = node.getBoundingClientRect();
                  return box.width > 0 && node.scrollWidth <= Math.ceil(box.width)
                    && [box.left + 4, box.right - 4].every(x => node.contains(document.elementFromPoint(x, box.top + box.height / 2)));
                })(document.querySelector("%s"))""".formatted(selector)).asBoolean();
    }

    void resize(int width, int height) {
        Map<String, ?> screen = Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false);
        call(session + "/goog/cdp/execute", Map.of("cmd", "Emulation.setDeviceMetricsOverride", "params", screen));
    }

    /** Later calls go to the new window. The others stay visible. */
    void openWindow() {
        JsonNode window = call(session + "/window/new", Map.of("type", "window"));
        call(session + "/window", Map.of("handle", window.path("handle").asText()));
    }

    @Override
    public void close() {
        try (directory;
                driver) {
            Http.send(http.request(session).DELETE().build(), BodyHandlers.discarding());
        }
    }
}
