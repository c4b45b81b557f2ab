package dev.sideduck.protocol.http;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;

/** Streaming JSON, which needs none of the start-up time of an object mapper. */
public final class JsonStreams {
    public static final String MEDIA_TYPE = "application/json";

    /** Its generators never close a document by themselves, since a result that failed must stay unfinished. */
    public static final JsonFactory FACTORY = JsonFactory.builder()
            .disable(StreamWriteFeature.AUTO_CLOSE_CONTENT)
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    /** Writes the fields of an object. */
    public interface Fields {
        void write(JsonGenerator json) throws IOException;
    }

    private JsonStreams() {}

    /** One object, on one line. */
    public static byte[] object(Fields fields) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator json = FACTORY.createGenerator(bytes)) {
            json.writeStartObject();
            fields.write(json);
            json.writeEndObject();
            json.writeRaw('\n');
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /** Seconds to the microsecond, or null where they are not known. */
    public static void writeSeconds(JsonGenerator json, String name, double seconds) throws IOException {
        json.writeFieldName(name);
        if (Double.isFinite(seconds)) {
            json.writeNumber(seconds(seconds));
        } else {
            json.writeNull();
        }
    }

    /** A finite number of seconds, to the microsecond and without an exponent. */
    public static String seconds(double seconds) {
        return BigDecimal.valueOf(Math.round(seconds * 1e6), 6).toPlainString();
    }
}
