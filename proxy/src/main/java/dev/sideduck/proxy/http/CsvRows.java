package dev.sideduck.proxy.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sideduck.proxy.query.QueryResult;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.io.IOException;
import java.io.OutputStream;
import java.time.ZoneId;
import java.util.List;

/** A result as RFC 4180 CSV with a header. NULL is an empty field, and the empty string is two quotes. */
final class CsvRows implements RowsWriter {
    private static final int FLUSH_BYTES = 16 << 10;

    private final QueryResult result;
    private final ZoneId zone;
    private final boolean guardFormulas;
    private final ByteBuf lines = Unpooled.buffer();

    CsvRows(QueryResult result, ZoneId zone, boolean guardFormulas) {
        this.result = result;
        this.zone = zone;
        this.guardFormulas = guardFormulas;
    }

    @Override
    public void writeTo(OutputStream out) throws IOException {
        int width = result.columns().size();
        for (int i = 0; i < width; i++) {
            field(Unpooled.copiedBuffer(result.columns().get(i).label(), UTF_8), true);
            separator(i == width - 1);
        }
        while (result.next()) {
            List<Cells> columns = Cells.of(result, zone);
            for (int row = 0, rows = result.batch().getRowCount(); row < rows; row++) {
                for (int i = 0; i < width; i++) {
                    Cells cells = columns.get(i);
                    if (!cells.isNull(row)) {
                        field(cells.text(row), cells.kind() == Cells.Kind.TEXT || cells.kind() == Cells.Kind.BINARY);
                    }
                    separator(i == width - 1);
                }
                if (lines.readableBytes() >= FLUSH_BYTES) {
                    flush(out);
                }
            }
        }
        flush(out);
    }

    private void flush(OutputStream out) throws IOException {
        lines.readBytes(out, lines.readableBytes()).clear();
    }

    private void separator(boolean last) {
        if (last) {
            lines.writeByte('\r').writeByte('\n');
        } else {
            lines.writeByte(',');
        }
    }

    private void field(ByteBuf text, boolean free) {
        boolean formula = free && guardFormulas && isFormula(text);
        if (!formula && text.isReadable() && text.forEachByte(CsvRows::isPlain) < 0) {
            lines.writeBytes(text);
            return;
        }
        lines.writeByte('"');
        if (formula) {
            lines.writeByte('\'');
        }
        while (text.isReadable()) {
            byte next = text.readByte();
            lines.writeByte(next);
            if (next == '"') {
                lines.writeByte(next);
            }
        }
        lines.writeByte('"');
    }

    /** Spreadsheets in many countries split at semicolons. */
    private static boolean isPlain(byte next) {
        return next != '"' && next != ',' && next != ';' && next != '\t' && next != '\r' && next != '\n';
    }

    /** A sign before digits and punctuation alone, as in a phone number or a negative TIME, can call nothing. */
    private static boolean isFormula(ByteBuf text) {
        int start = text.forEachByte(next -> next == ' ' || next == '\t' || next == '\r' || next == '\n');
        byte first = start < 0 ? 0 : text.getByte(start);
        return first == '='
                || first == '@'
                || ((first == '+' || first == '-')
                        && text.forEachByte(next -> "0123456789+-.,:() ".indexOf(next) >= 0) >= 0);
    }
}
