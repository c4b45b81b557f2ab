import io.trino.plugin.iceberg.IcebergPlugin;
import io.trino.testing.DistributedQueryRunner;
import io.trino.testing.MaterializedResult;
import io.trino.testing.MaterializedRow;
import io.trino.testing.TestingSession;
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;

/** A coordinator and two workers. The arguments are the catalog's properties; see LakeEngine for the rest. */
public class TrinoEngine {
    public static void main(String[] arguments) throws Exception {
        ObjectOutputStream out = new ObjectOutputStream(new BufferedOutputStream(new FileOutputStream(FileDescriptor.out)));
        System.setOut(System.err);
        Map<String, String> properties = new HashMap<>();
        Arrays.stream(arguments).map(pair -> pair.split("=", 2)).forEach(pair -> properties.put(pair[0], pair[1]));
        DistributedQueryRunner trino = DistributedQueryRunner.builder(
                        TestingSession.testSessionBuilder().setCatalog("lake").setSchema("none").build())
                .setWorkerCount(2)
                .build();
        trino.installPlugin(new IcebergPlugin());
        trino.createCatalog("lake", "iceberg", properties);
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String sql = in.readLine(); sql != null; sql = in.readLine()) {
            try {
                MaterializedResult result = trino.execute(sql);
                List<Object> rows = new ArrayList<>(List.of(new ArrayList<>(result.getColumnNames())));
                result.forEach(row -> rows.add(plain(row)));
                out.writeObject(rows);
            } catch (RuntimeException e) {
                out.writeObject(e.toString());
            }
            out.reset();
            out.flush();
        }
        Runtime.getRuntime().halt(0);
    }

    private static Object plain(Object value) {
        if (value instanceof MaterializedRow row) {
            return plain(row.getFields());
        } else if (value instanceof List<?> list) {
            return list.stream().map(TrinoEngine::plain).toList();
        }
        return value instanceof java.time.ZonedDateTime time ? time.toOffsetDateTime() : value;
    }
}
