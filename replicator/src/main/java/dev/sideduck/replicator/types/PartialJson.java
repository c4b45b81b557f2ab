package dev.sideduck.replicator.types;

import dev.sideduck.mysql.json.JsonDiff;
import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.bytes.ByteSink;

/**
 * The differences of a partial JSON update: for each an operation, a path and, unless it removes, a binary JSON value.
 *
 * @see <a href="https://dev.mysql.com/doc/dev/mysql-server/latest/classJson__diff__vector.html">Json_diff_vector</a>
 */
public final class PartialJson {
    private static final JsonDiff[] OPERATIONS = {JsonDiff.REPLACE, JsonDiff.INSERT, JsonDiff.REMOVE};

    private PartialJson() {}

    /** Applies all the differences left in the reader to a document in MySQL's text. */
    public static byte[] apply(byte[] document, ByteReader differences) {
        byte[] result = document;
        while (differences.remaining() > 0) {
            JsonDiff operation = OPERATIONS[differences.u8()];
            String path = differences.utf8(differences.packedLength());
            ByteSink value = new ByteSink();
            if (operation != JsonDiff.REMOVE) {
                BinaryJson.print(differences, differences.packedLength(), true, value);
            }
            result = operation.apply(result, path, value.toString());
            if (result == null) {
                throw new UndecodableException("a partial JSON update does not fit the stored document");
            }
        }
        return result;
    }
}
