package dev.sideduck.replicator.copy;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.replicator.batch.LayoutColumn;
import dev.sideduck.replicator.batch.RowBatch;
import dev.sideduck.replicator.batch.TableLayout;
import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.bytes.ByteSink;
import dev.sideduck.replicator.source.PacketChannel;
import dev.sideduck.replicator.types.Codec;
import dev.sideduck.replicator.types.ColumnBuffer;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** One SELECT of a table's replicated columns. It uses the binary protocol, as the text one rounds floats. */
public final class TableScan {
    private static final int COM_STMT_PREPARE = 0x16;
    private static final int COM_STMT_EXECUTE = 0x17;
    private static final int COM_STMT_CLOSE = 0x19;
    private static final int END_OF_ROWS = 0xfe;
    private static final int NULL_BITMAP_OFFSET = 2;

    private final PacketChannel channel;
    private final TableLayout layout;
    private final Codec[] codecs;
    private final int[] cellStarts;
    private final int statement;
    private ByteReader row;
    private int rowBytes;

    /** Starts the scan; {@code tail} follows the table's name. */
    public TableScan(PacketChannel channel, TableLayout layout, String tail) throws IOException, SQLException {
        this.channel = channel;
        this.layout = layout;
        codecs = layout.columns().stream().map(LayoutColumn::codec).toArray(Codec[]::new);
        cellStarts = new int[codecs.length];
        ByteSink prepare = new ByteSink();
        prepare.put(COM_STMT_PREPARE);
        prepare.put(layout.columns().stream()
                .map(column -> column.codec().selected(TableName.quote(column.name())))
                .collect(Collectors.joining(
                        ", ", "SELECT ", " FROM " + layout.source().name().quoted() + tail)));
        channel.send(prepare);
        row = channel.read();
        row.skip(1);
        statement = row.i32();
        skipColumnDefinitions();
        ByteSink execute = command(COM_STMT_EXECUTE);
        execute.put(0);
        execute.putInteger(1, Integer.BYTES);
        channel.send(execute);
        channel.read();
        skipColumnDefinitions();
    }

    private ByteSink command(int code) {
        ByteSink command = new ByteSink();
        command.put(code);
        command.putInteger(statement, Integer.BYTES);
        return command;
    }

    // Every supported server agrees to CLIENT_DEPRECATE_EOF, so no packet closes the list.
    private void skipColumnDefinitions() throws IOException, SQLException {
        for (int i = 0; i < codecs.length; i++) {
            channel.read();
        }
    }

    /** Appends the next row. Once it returns false the connection is free again. */
    public boolean next(RowBatch batch) throws IOException, SQLException {
        ByteReader in = channel.read();
        rowBytes = in.remaining();
        if (in.u8() == END_OF_ROWS) {
            channel.send(command(COM_STMT_CLOSE));
            return false;
        }
        int nulls = in.skip((codecs.length + NULL_BITMAP_OFFSET + 7) / 8);
        for (int i = 0; i < codecs.length; i++) {
            ColumnBuffer out = batch.column(i);
            if (in.bit(nulls, i + NULL_BITMAP_OFFSET)) {
                out.addNull();
            } else {
                cellStarts[i] = in.position();
                codecs[i].readSnapshot(in, out);
                out.endValue();
            }
        }
        batch.endRow();
        row = in;
        return true;
    }

    /** The size in which the row just appended came. */
    int rowBytes() {
        return rowBytes;
    }

    /** The key of the row just appended, as MySQL literals. */
    public List<String> key() {
        List<String> literals = new ArrayList<>();
        for (LayoutColumn column : layout.key()) {
            literals.add(column.codec()
                    .keyLiteral()
                    .orElseThrow()
                    .read(row.seek(cellStarts[layout.columns().indexOf(column)])));
        }
        return literals;
    }
}
