import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import scala.jdk.javaapi.CollectionConverters;

/** Spark in local mode. The arguments are the catalog's properties; see LakeEngine for the rest. */
public class SparkEngine {
    public static void main(String[] arguments) throws Exception {
        ObjectOutputStream out = new ObjectOutputStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)));
        System.setOut(System.err);
        var builder = SparkSession.builder()
                .master("local[2]")
                .config("spark.ui.enabled", "false")
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.sql.session.timeZone", "UTC")
                .config("spark.sql.shuffle.partitions", "2")
                .config("spark.sql.datetime.java8API.enabled", "true")
                .config("spark.sql.extensions", "org.apache.iceberg.spark.extensions.IcebergSparkSessionExtensions")
                .config("spark.sql.catalog.lake", "org.apache.iceberg.spark.SparkCatalog")
                .config("spark.sql.catalog.lake.cache-enabled", "false");
        Arrays.stream(arguments).map(pair -> pair.split("=", 2)).forEach(pair -> builder.config("spark.sql.catalog.lake." + pair[0], pair[1]));
        SparkSession spark = builder.getOrCreate();
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String sql = in.readLine(); sql != null; sql = in.readLine()) {
            try {
                Dataset<Row> result = spark.sql(sql);
                List<Object> rows = new ArrayList<>(List.of(List.of(result.columns())));
                result.collectAsList().forEach(row -> rows.add(plain(row)));
                out.writeObject(rows);
            } catch (Exception e) {
                out.writeObject(e.toString());
            }
            out.reset();
            out.flush();
        }
        Runtime.getRuntime().halt(0);
    }

    private static Object plain(Object value) {
        if (value instanceof Row row) {
            return plain(row.toSeq());
        } else if (value instanceof scala.collection.Seq<?> list) {
            return CollectionConverters.asJava(list).stream().map(SparkEngine::plain).toList();
        }
        return value instanceof java.time.Instant time ? time.atOffset(java.time.ZoneOffset.UTC) : value;
    }
}
