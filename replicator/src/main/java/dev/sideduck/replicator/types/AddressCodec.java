package dev.sideduck.replicator.types;

import dev.sideduck.mysql.schema.ColumnType.AddressKind;
import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.bytes.ByteSink;
import java.util.Arrays;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.arrow.vector.types.pojo.ArrowType;

/** MariaDB's UUID, INET4 and INET6: text in a result, and like a BINARY in the binlog. */
final class AddressCodec extends Codec {
    private static final int GROUPS = 8;

    private final AddressKind kind;

    AddressCodec(AddressKind kind) {
        super("VARCHAR", ArrowType.Utf8.INSTANCE, ColumnBuffer.VARIABLE);
        this.kind = kind;
    }

    @Override
    public boolean accepts(CellFormat format) {
        return format.type() == WireType.STRING;
    }

    @Override
    public void readBinlog(ByteReader in, CellFormat format, ByteSink out) {
        ByteReader padded = new ByteReader(Arrays.copyOf(in.bytes(format.length(in)), 16));
        out.put(
                switch (kind) {
                    case UUID -> new UUID(padded.bigEndian(8), padded.bigEndian(8)).toString();
                    case INET4 -> dotted(padded);
                    case INET6 -> inet6(padded);
                });
    }

    private static String dotted(ByteReader in) {
        return in.u8() + "." + in.u8() + "." + in.u8() + "." + in.u8();
    }

    // The first of the longest runs of zero groups becomes "::", even a run of one.
    private static String inet6(ByteReader in) {
        int[] groups =
                IntStream.range(0, GROUPS).map(i -> (int) in.bigEndian(2)).toArray();
        int gapStart = 0;
        int gapLength = 0;
        int run = 0;
        for (int i = 0; i < GROUPS; i++) {
            run = groups[i] == 0 ? run + 1 : 0;
            if (run > gapLength) {
                gapLength = run;
                gapStart = i - run + 1;
            }
        }
        if (gapStart == 0 && (gapLength == 6 || (gapLength == 5 && groups[5] == 0xffff))) {
            return (gapLength == 6 ? "::" : "::ffff:") + dotted(in.seek(12));
        }
        return gapLength == 0
                ? hex(groups, 0, GROUPS)
                : hex(groups, 0, gapStart) + "::" + hex(groups, gapStart + gapLength, GROUPS);
    }

    private static String hex(int[] groups, int from, int to) {
        return Arrays.stream(groups, from, to).mapToObj(Integer::toHexString).collect(Collectors.joining(":"));
    }

    @Override
    public void readSnapshot(ByteReader in, ByteSink out) {
        out.put(in, in.packedLength());
    }
}
