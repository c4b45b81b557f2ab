package dev.sideduck.protocol.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class CommandTest {
    private static final Login LOGIN = new Login(Capability.SERVED, 255, new byte[0], new byte[0], new byte[0], "");

    @Test
    void readsEachKindOfParameter() {
        List<Parameter> sent = List.of(
                parameter(FieldType.TINY, false, "ff"),
                parameter(FieldType.SHORT, true, "ffff"),
                parameter(FieldType.LONGLONG, true, "ffffffffffffffff"),
                parameter(FieldType.FLOAT, false, "0000c03f"),
                parameter(FieldType.NEWDECIMAL, false, "312e3530"),
                parameter(FieldType.DATE, false, ""),
                parameter(FieldType.TIMESTAMP, false, "e807021d17003b01000000"),
                parameter(FieldType.TIME, false, "0122000000163b3b"),
                new Parameter(FieldType.LONG, false, null),
                parameter(FieldType.VAR_STRING, false, "c3a9"));

        assertThat(new Bindings(sent.size()).read(execute(sent)))
                .extracting(parameter -> parameter.value(bytes -> new String(bytes, UTF_8)))
                .containsExactly(
                        -1L,
                        65535L,
                        new BigInteger("18446744073709551615"),
                        1.5,
                        new BigDecimal("1.50"),
                        new Parameter.Temporal(FieldType.DATE, "0000-00-00"),
                        new Parameter.Temporal(FieldType.DATETIME, "2024-02-29 23:00:59.000001"),
                        new Parameter.Temporal(FieldType.TIME, "-838:59:59"),
                        null,
                        "é");
    }

    @Test
    void remembersTypesAndUsesLongDataOnce() {
        Bindings bindings = new Bindings(1);
        bindings.read(execute(List.of(parameter(FieldType.BLOB, false, "01"))));
        bindings.append(new Command.LongData(1, 0, new byte[] {2}));
        bindings.append(new Command.LongData(1, 0, new byte[] {3}));

        assertThat(bindings.read(execute("0000")).get(0).bytes()).containsExactly(2, 3);
        assertThat(bindings.read(execute("00000104")).get(0).bytes()).containsExactly(4);
    }

    @Test
    void refusesALengthBeyondThePacket() {
        assertThatThrownBy(() -> new Bindings(1).read(execute("0001fd00feffffffffffffff7f")))
                .isInstanceOf(MalformedPacketException.class);
    }

    @Property(seed = "3", tries = 2000)
    void anyBytesAreReadOrFoundMalformed(@ForAll @Size(max = 48) byte[] payload) {
        Packet packet = new Packet(0, payload);

        assertThat(new Throwable[] {
                    catchThrowable(() -> packet.parse(in -> Command.read(in, LOGIN))),
                    catchThrowable(() -> packet.parse(Login::read)),
                    catchThrowable(() -> new Bindings(2).read(new Command.Execute(1, false, payload)))
                })
                .allMatch(failure -> failure == null || failure instanceof MalformedPacketException);
    }

    private static Parameter parameter(FieldType type, boolean unsigned, String hex) {
        return new Parameter(type, unsigned, ByteBufUtil.decodeHexDump(hex));
    }

    private static Command.Execute execute(List<Parameter> parameters) {
        ByteBuf out = Unpooled.buffer();
        Parameter.writeAll(out, parameters, false);
        return execute(ByteBufUtil.hexDump(out));
    }

    private static Command.Execute execute(String hex) {
        return new Command.Execute(1, false, ByteBufUtil.decodeHexDump(hex));
    }
}
