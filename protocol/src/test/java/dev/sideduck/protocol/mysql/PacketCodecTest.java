package dev.sideduck.protocol.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.TooLongFrameException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PacketCodecTest {
    @Property(seed = "1", tries = 200)
    void packetsSurviveAnyFragmentation(
            @ForAll @Size(max = 20) List<byte[]> payloads, @ForAll @IntRange(min = 1, max = 40) int fragment) {
        List<Packet> packets = decode(encode(payloads), fragment);

        assertThat(packets).extracting(Packet::payload).containsExactlyElementsOf(payloads);
        for (int i = 0; i < packets.size(); i++) {
            assertThat(packets.get(i).sequence()).isEqualTo(i);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {Packet.MAX_FRAME - 1, Packet.MAX_FRAME, Packet.MAX_FRAME + 1, 2 * Packet.MAX_FRAME})
    void longPacketsSpanFrames(int length) {
        byte[] payload = new byte[length];
        new Random(length).nextBytes(payload);

        List<Packet> packets = decode(encode(List.of(new byte[] {1}, payload, new byte[] {2})), 4_000_037);

        assertThat(packets).hasSize(3);
        assertThat(Arrays.equals(packets.get(1).payload(), payload)).isTrue();
        assertThat(packets.get(2).sequence()).isEqualTo(2 + length / Packet.MAX_FRAME);
    }

    @Test
    void refusesAnOversizedPacketFromItsHeaderAndIgnoresTheRest() {
        EmbeddedChannel channel = new EmbeddedChannel(new PacketDecoder(100, length -> {}));

        assertThatThrownBy(() -> channel.writeInbound(Unpooled.buffer().writeIntLE(101)))
                .isInstanceOf(TooLongFrameException.class);
        assertThat(channel.writeInbound(encode(List.of(new byte[] {1})))).isFalse();
    }

    @Test
    void dropsAPacketThatWasNeverEnded() {
        ByteBuf stream = Unpooled.buffer();
        PacketWriter writer = writerInto(stream);

        writer.begin().writeByte(7);
        writer.write(out -> out.writeByte(9));
        writer.flush();

        assertThat(ByteBufUtil.hexDump(stream)).isEqualTo("0100000009");
    }

    @Property(seed = "2", tries = 300)
    void lengthsRoundTrip(@ForAll long value) {
        ByteBuf buffer = Unpooled.buffer();
        Wire.writeLength(buffer, value);

        assertThat(Wire.readLength(buffer)).isEqualTo(value);
        assertThat(buffer.isReadable()).isFalse();
    }

    private static PacketWriter writerInto(ByteBuf stream) {
        return new PacketWriter(ByteBufAllocator.DEFAULT, chunk -> {
            stream.writeBytes(chunk);
            chunk.release();
        });
    }

    private static ByteBuf encode(List<byte[]> payloads) {
        ByteBuf stream = Unpooled.buffer();
        PacketWriter writer = writerInto(stream);
        payloads.forEach(payload -> writer.write(out -> out.writeBytes(payload)));
        writer.flush();
        return stream;
    }

    private static List<Packet> decode(ByteBuf stream, int fragment) {
        EmbeddedChannel channel = new EmbeddedChannel(new PacketDecoder(Integer.MAX_VALUE, length -> {}));
        while (stream.isReadable()) {
            channel.writeInbound(stream.readBytes(Math.min(fragment, stream.readableBytes())));
        }
        List<Packet> packets = new ArrayList<>();
        for (Packet packet = channel.readInbound(); packet != null; packet = channel.readInbound()) {
            packets.add(packet);
        }
        assertThat(channel.finish()).isFalse();
        return packets;
    }
}
