package dev.sideduck.replicator.types;

import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.bytes.ByteSink;
import java.nio.charset.StandardCharsets;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.jspecify.annotations.Nullable;

/** ENUM and SET, which the binlog has as a number counted from 1 and as a bit mask. */
final class LabelCodec extends Codec {
    private final String column;
    private final boolean isSet;
    // The invalid value 0 prints as the empty label does, so it is stored as a space, in which no label can end.
    private final boolean marksInvalid;
    private final byte[] @Nullable [] labels;

    LabelCodec(String column, ColumnType.Labelled type) {
        super("VARCHAR", ArrowType.Utf8.INSTANCE, ColumnBuffer.VARIABLE);
        this.column = column;
        this.isSet = type instanceof ColumnType.LabelSet;
        this.marksInvalid = !isSet && type.labels().contains("");
        this.labels = new byte[type.labels().size()][];
        for (int i = 0; i < labels.length; i++) {
            labels[i] =
                    type.doubtful().contains(i) ? null : type.labels().get(i).getBytes(StandardCharsets.UTF_8);
        }
    }

    @Override
    public boolean accepts(CellFormat format) {
        return format.type() == (isSet ? WireType.SET : WireType.ENUM);
    }

    @Override
    public void readBinlog(ByteReader in, CellFormat format, ByteSink out) {
        long value = in.unsigned(format.fixedLength());
        if (isSet) {
            int start = out.size();
            for (long members = value; members != 0; members &= members - 1) {
                if (out.size() > start) {
                    out.put(',');
                }
                out.put(label(Long.numberOfTrailingZeros(members)));
            }
        } else if (value != 0) {
            out.put(label((int) value - 1));
        } else if (marksInvalid) {
            out.put(' ');
        }
    }

    private byte[] label(int index) {
        byte[] label = index < labels.length ? labels[index] : null;
        if (label == null) {
            throw new UndecodableException("column " + column + " uses a label that is not known exactly");
        }
        return label;
    }

    @Override
    public String selected(String quotedName) {
        return marksInvalid ? "IF(" + quotedName + " + 0 = 0, ' ', " + quotedName + ")" : quotedName;
    }

    @Override
    public void readSnapshot(ByteReader in, ByteSink out) {
        out.put(in, in.packedLength());
    }
}
