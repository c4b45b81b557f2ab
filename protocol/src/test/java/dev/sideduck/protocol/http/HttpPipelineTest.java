package dev.sideduck.protocol.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.time.Duration;
import java.util.function.Consumer;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class HttpPipelineTest {
    private static EmbeddedChannel echoServer() {
        Routes<Consumer<Exchange>> routes = new Routes<Consumer<Exchange>>()
                .add(
                        HttpMethod.POST,
                        "/echo",
                        exchange -> exchange.send(HttpResponseStatus.OK, "text/plain", exchange.body()));
        return new EmbeddedChannel(new HttpPipeline(routes::find, null, Duration.ofMinutes(1)));
    }

    private static String send(EmbeddedChannel channel, String text) {
        channel.writeInbound(Unpooled.copiedBuffer(text, UTF_8));
        StringBuilder answers = new StringBuilder();
        for (ByteBuf part = channel.readOutbound(); part != null; part = channel.readOutbound()) {
            answers.append(part.toString(UTF_8));
            part.release();
        }
        return answers.toString();
    }

    @Property(tries = 60, seed = "1")
    void answersInOrderHoweverTheBytesAreSplit(@ForAll @IntRange(min = 1, max = 200) int piece) {
        String requests = "POST /echo HTTP/1.1\r\nContent-Length: 5\r\n\r\nfirst"
                + "POST /other HTTP/1.1\r\nContent-Length: 7\r\n\r\ndropped"
                + "POST /echo?x HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n2\r\nth\r\n3\r\nird\r\n0\r\n\r\n";
        EmbeddedChannel channel = echoServer();
        StringBuilder answers = new StringBuilder();

        for (int at = 0; at < requests.length(); at += piece) {
            answers.append(send(channel, requests.substring(at, Math.min(requests.length(), at + piece))));
        }

        assertThat(answers.toString()).containsSubsequence("200 OK", "first", "404 Not Found", "200 OK", "third");
        assertThat(channel.isOpen()).isTrue();
        assertThat(channel.finish()).isFalse();
    }

    @Example
    void aClientThatAsksFirstIsToldWhetherToSendItsBody() {
        String head = "POST /echo HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: ";
        EmbeddedChannel channel = echoServer();

        assertThat(send(channel, head + "2\r\n\r\n")).startsWith("HTTP/1.1 100");
        assertThat(send(channel, "ok")).endsWith("ok");
        assertThat(send(channel, head + (HttpConnection.BODY_BYTES + 1) + "\r\n\r\n"))
                .startsWith("HTTP/1.1 413");
        assertThat(channel.isOpen()).isFalse();
    }

    @Example
    void aMalformedChunkEndsTheConnection() {
        EmbeddedChannel channel = echoServer();

        assertThat(send(channel, "POST /echo HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n"))
                .startsWith("HTTP/1.1 400");
        assertThat(channel.isOpen()).isFalse();
    }

    @Example
    void readsLengthsOfTime() {
        assertThat(Durations.parse("1h 30m")).contains(Duration.ofMinutes(90));
        assertThat(Durations.parse("0.25")).contains(Duration.ofMillis(250));
        assertThat(Durations.parse("5MS")).contains(Duration.ofMillis(5));
        assertThat(Durations.parse("5 months")).isEmpty();
        assertThat(Durations.parse("-1s")).isEmpty();
    }
}
