package dev.sideduck.protocol.mysql;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the protocol remembers of one prepared statement's parameters: their last types, and data sent ahead.
 *
 * @see <a href="https://dev.mysql.com/doc/dev/mysql-server/latest/page_protocol_com_stmt_execute.html">COM_STMT_EXECUTE</a>
 */
public final class Bindings {
    private final int count;
    private final Map<Integer, ByteArrayOutputStream> longData = new HashMap<>();
    private int @Nullable [] types;
    private long longDataBytes;

    public Bindings(int count) {
        this.count = count;
    }

    public boolean hasLongData() {
        return !longData.isEmpty();
    }

    public long longDataBytes() {
        return longDataBytes;
    }

    public void append(Command.LongData data) {
        if (data.parameter() >= count) {
            throw new MalformedPacketException("long data for parameter " + data.parameter() + " of " + count);
        }
        longData.computeIfAbsent(data.parameter(), i -> new ByteArrayOutputStream())
                .writeBytes(data.data());
        longDataBytes += data.data().length;
    }

    public void dropLongData() {
        longData.clear();
        longDataBytes = 0;
    }

    /** The parameters of one execution, which uses up the long data. */
    public List<Parameter> read(Command.Execute execute) {
        try {
            return count == 0 ? List.of() : Wire.parse(Unpooled.wrappedBuffer(execute.parameters()), this::read);
        } finally {
            dropLongData();
        }
    }

    private List<Parameter> read(ByteBuf in) {
        byte[] nulls = Wire.readBytes(in, (count + 7) / 8);
        int[] bound = types;
        if (in.readBoolean()) {
            bound = new int[count];
            for (int i = 0; i < count; i++) {
                bound[i] = in.readUnsignedShortLE();
            }
            types = bound;
        } else if (bound == null) {
            throw new MalformedPacketException("a statement's first execution gives no parameter types");
        }
        List<Parameter> parameters = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            FieldType type = FieldType.of(bound[i] & 0xFF);
            boolean unsigned = (bound[i] & Parameter.UNSIGNED) != 0;
            ByteArrayOutputStream sentAhead = longData.get(i);
            if (sentAhead != null) {
                FieldType stringType = Parameter.isString(type) ? type : FieldType.BLOB;
                parameters.add(new Parameter(stringType, unsigned, sentAhead.toByteArray()));
            } else if ((nulls[i / 8] >> (i % 8) & 1) != 0 || type == FieldType.NULL) {
                parameters.add(new Parameter(type, unsigned, null));
            } else {
                parameters.add(Parameter.read(in, type, unsigned));
            }
        }
        return parameters;
    }
}
