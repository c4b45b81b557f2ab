package dev.sideduck.proxy.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.protocol.http.JsonStreams;
import dev.sideduck.proxy.query.QueryResult;
import dev.sideduck.proxy.sql.OutputColumn;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.io.OutputStream;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A result as one JSON document, or as one object on each line. */
final class JsonRows implements RowsWriter {
    /** Any decimal of this many digits survives a reader that parses numbers as doubles. */
    private static final int SAFE_DIGITS = 15;

    private static final JsonFactory LENIENT = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .build();

    private final QueryResult result;
    private final ZoneId zone;
    private final boolean lines;
    private char[] digits = new char[32];

    JsonRows(QueryResult result, ZoneId zone, boolean lines) {
        this.result = result;
        this.zone = zone;
        this.lines = lines;
    }

    @Override
    public void writeTo(OutputStream out) throws IOException {
        try (JsonGenerator json = JsonStreams.FACTORY.createGenerator(out)) {
            if (lines) {
                writeLines(json.setRootValueSeparator(null));
            } else {
                writeDocument(json);
            }
        }
    }

    private void writeDocument(JsonGenerator json) throws IOException {
        json.writeStartObject();
        json.writeArrayFieldStart("columns");
        for (int i = 0; i < result.columns().size(); i++) {
            json.writeStartObject();
            json.writeStringField("name", result.columns().get(i).label());
            json.writeStringField("type", TypeNames.of(result.plan(), i));
            json.writeEndObject();
        }
        json.writeEndArray();
        json.writeArrayFieldStart("rows");
        while (result.next()) {
            List<Cells> columns = Cells.of(result, zone);
            for (int row = 0, rows = result.batch().getRowCount(); row < rows; row++) {
                json.writeStartArray();
                for (Cells cells : columns) {
                    writeValue(json, cells, row);
                }
                json.writeEndArray();
            }
        }
        json.writeEndArray();
    }

    /** Goes on with the object that {@link #writeDocument} left open. */
    @Override
    public void finish(OutputStream out) throws IOException {
        if (!lines) {
            byte[] rest = JsonStreams.object(json -> {
                JsonStreams.writeSeconds(json, "lag_seconds", result.lagSeconds());
                json.writeStringField("position", result.position());
            });
            rest[0] = ',';
            out.write(rest);
        }
    }

    private void writeLines(JsonGenerator json) throws IOException {
        List<SerializedString> names = distinctNames();
        while (nextOrSayWhyNot(json)) {
            List<Cells> columns = Cells.of(result, zone);
            for (int row = 0, rows = result.batch().getRowCount(); row < rows; row++) {
                json.writeStartObject();
                for (int i = 0; i < columns.size(); i++) {
                    json.writeFieldName(names.get(i));
                    writeValue(json, columns.get(i), row);
                }
                json.writeEndObject();
                json.writeRaw('\n');
            }
        }
    }

    /** The last line is no row and no JSON, so that a reader who misses the broken connection still fails. */
    private boolean nextOrSayWhyNot(JsonGenerator json) throws IOException {
        try {
            return result.next();
        } catch (QueryException e) {
            json.writeRaw(
                    "error: " + new String(JsonStreams.object(Problems.of(e).fields()), UTF_8));
            throw e;
        }
    }

    /** A repeated label gets a number: id, id_2. */
    private List<SerializedString> distinctNames() {
        Set<String> labels = new HashSet<>();
        result.columns().forEach(column -> labels.add(column.label()));
        Set<String> taken = new HashSet<>();
        List<SerializedString> names = new ArrayList<>();
        for (OutputColumn column : result.columns()) {
            String name = column.label();
            for (int number = 2; taken.contains(name) || (number > 2 && labels.contains(name)); number++) {
                name = column.label() + "_" + number;
            }
            taken.add(name);
            names.add(new SerializedString(name));
        }
        return names;
    }

    private void writeValue(JsonGenerator json, Cells cells, int row) throws IOException {
        if (cells.isNull(row)) {
            json.writeNull();
            return;
        }
        ByteBuf text = cells.text(row);
        switch (cells.kind()) {
            case EXACT -> writeNumber(json, text, survivesDouble(text));
            case FLOATING, BOOLEAN -> writeNumber(json, text, cells.isFinite(row));
            case NESTED -> writeNested(json, text.toString(UTF_8));
            case BINARY, TEXT -> writeString(json, text);
        }
    }

    private void writeNumber(JsonGenerator json, ByteBuf text, boolean bare) throws IOException {
        if (!bare) {
            writeString(json, text);
            return;
        }
        int length = text.readableBytes();
        digits = length <= digits.length ? digits : new char[length];
        byte[] bytes = text.array();
        for (int i = 0, start = text.arrayOffset() + text.readerIndex(); i < length; i++) {
            digits[i] = (char) bytes[start + i];
        }
        json.writeNumber(digits, 0, length);
    }

    private static boolean survivesDouble(ByteBuf text) {
        if (text.readableBytes() <= SAFE_DIGITS) {
            return true;
        }
        int significant = 0;
        int trailingZeros = 0;
        boolean fraction = false;
        for (int i = text.readerIndex(); i < text.writerIndex(); i++) {
            byte digit = text.getByte(i);
            fraction |= digit == '.';
            if (digit > '0' || (digit == '0' && significant > 0)) {
                significant++;
                trailingZeros = digit == '0' && fraction ? trailingZeros + 1 : 0;
            }
        }
        return significant - trailingZeros <= SAFE_DIGITS;
    }

    /** DuckDB writes a bare NaN or Infinity, which is not JSON. */
    private static void writeNested(JsonGenerator json, String text) throws IOException {
        if (!text.contains("NaN") && !text.contains("Infinity") && text.indexOf('\n') < 0) {
            json.writeRawValue(text);
            return;
        }
        try (JsonParser parser = LENIENT.createParser(text)) {
            while (parser.nextToken() != null) {
                if (parser.isNaN()) {
                    json.writeString(parser.getText());
                } else {
                    json.copyCurrentEventExact(parser);
                }
            }
        }
    }

    private static void writeString(JsonGenerator json, ByteBuf text) throws IOException {
        if (text.isReadable()) {
            json.writeUTF8String(text.array(), text.arrayOffset() + text.readerIndex(), text.readableBytes());
        } else {
            json.writeString("");
        }
    }
}
