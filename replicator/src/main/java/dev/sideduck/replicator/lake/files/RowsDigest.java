package dev.sideduck.replicator.lake.files;

import dev.sideduck.replicator.lake.catalog.ObjectStorage;
import dev.sideduck.replicator.lake.catalog.TableDraft;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.iceberg.Schema;

/** A table's row count and the sum of its rows' MD5s, which do not depend on their order. */
public record RowsDigest(long rows, BigInteger sum) {
    /** Of the copy, in the connection's snapshot. */
    public static RowsDigest ofCopy(SerialStore store, TableShape shape) {
        return of(store, shape.list(LakeColumn::value), shape.table().sqlName());
    }

    /** Fetches every file of the draft's current snapshot, one at a time. */
    public static RowsDigest ofLake(SerialStore store, TableShape shape, TableDraft table, Path work)
            throws IOException {
        Schema schema = table.metadata().schema();
        DeleteFiles deletes = new DeleteFiles(store, table, Files.createDirectories(work));
        RowsDigest total = new RowsDigest(0, BigInteger.ZERO);
        for (TableFiles.Entry entry :
                TableFiles.of(table.metadata(), table.io()).data()) {
            Path copy = ObjectStorage.download(table.io(), entry.file().location(), work.resolve("data.parquet"));
            RowsDigest part = of(
                    store,
                    shape.list(column -> TableShape.inFile(column, schema)),
                    shape.read(copy, schema) + " ANTI JOIN (" + deletes.deleted(entry) + ") ON file_row_number = pos");
            total = new RowsDigest(total.rows + part.rows, total.sum.add(part.sum));
        }
        return total;
    }

    private static RowsDigest of(SerialStore store, String values, String from) {
        return store.query(
                        "SELECT count(*), coalesce(sum(md5_number_lower(CAST(row(" + values
                                + ") AS VARCHAR))), 0) FROM " + from,
                        row -> new RowsDigest(row.getLong(1), new BigInteger(row.getString(2))))
                .get(0);
    }
}
