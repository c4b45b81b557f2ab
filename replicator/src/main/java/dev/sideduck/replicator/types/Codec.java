package dev.sideduck.replicator.types;

import dev.sideduck.replicator.DuckSql;
import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.bytes.ByteSink;
import java.util.Optional;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;

/** Brings one column's values from MySQL into DuckDB. An instance may hold scratch space, so it serves one thread. */
public abstract class Codec {
    private final String duckType;
    private final ArrowType arrowType;
    private final int width;

    Codec(String duckType, ArrowType arrowType, int width) {
        this.duckType = duckType;
        this.arrowType = arrowType;
        this.width = width;
    }

    public final String duckType() {
        return duckType;
    }

    /** Bytes of a value in a batch, or {@link ColumnBuffer#VARIABLE}. */
    public final int width() {
        return width;
    }

    public Field arrowField(String name) {
        return Field.nullable(name, arrowType);
    }

    /** Whether the binlog's layout is one that this column's type can have. */
    public abstract boolean accepts(CellFormat format);

    /** Decodes a cell of a rows event. */
    public abstract void readBinlog(ByteReader in, CellFormat format, ByteSink out);

    /** The MySQL expression by which a copy reads the column. */
    public String selected(String quotedName) {
        return quotedName;
    }

    /** Decodes a cell of a result row in the binary protocol. */
    public abstract void readSnapshot(ByteReader in, ByteSink out);

    /** The DuckDB expression that turns a batch's column into the stored type. */
    public String toStored(String batchColumn) {
        return batchColumn;
    }

    /** The DuckDB expression for a constant default. */
    public String constant(String text) {
        return "CAST(" + DuckSql.string(text) + " AS " + duckType + ")";
    }

    /** Present if MySQL can seek an index to a value of this type. */
    public Optional<KeyLiteral> keyLiteral() {
        return Optional.empty();
    }

    /** Writes a result row's cell as a MySQL literal that compares equal to it. */
    public interface KeyLiteral {
        String read(ByteReader in);
    }
}
