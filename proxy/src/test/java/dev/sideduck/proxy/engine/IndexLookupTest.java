package dev.sideduck.proxy.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.Column;
import dev.sideduck.mysql.schema.ColumnDefault;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.Index;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TableSchema;
import dev.sideduck.proxy.sql.Statistics;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.statement.ParsedStatement;
import dev.sideduck.replicator.Catalog;
import dev.sideduck.replicator.StoredTable;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IndexLookupTest {
    /** A million rows, of 10 tenants and 100,000 people. */
    private static final Statistics STATISTICS = new Statistics(
            sql -> List.of(sql.contains("tenant") ? 10L : sql.contains("person") ? 100_000L : 1_000_000L));

    private static final Catalog CATALOG = catalog();

    private static Catalog catalog() {
        List<Column> columns = Stream.of("id", "tenant", "person", "created", "mail", "n")
                .map(name -> new Column(
                        name,
                        name.equals("mail")
                                ? new ColumnType.Text(ColumnType.Size.VARYING, 9, Collation.BINARY)
                                : new ColumnType.Int(4, false, false, 11),
                        false,
                        new ColumnDefault.None(),
                        false,
                        false,
                        null,
                        ""))
                .toList();
        List<Index> indexes = List.of(
                index(Index.Kind.PRIMARY, "id"),
                index(Index.Kind.UNIQUE, "mail"),
                index(Index.Kind.PLAIN, "tenant", "created"),
                index(Index.Kind.PLAIN, "person"));
        SortedMap<TableName, StoredTable> tables = new TreeMap<>();
        for (TableName name : List.of(new TableName("shop", "t"), new TableName("shop", "partial"))) {
            TableSchema schema = new TableSchema(name, columns, indexes, List.of(), "InnoDB", Collation.BINARY, "");
            tables.put(name, new StoredTable(schema, name, name.table().equals("partial"), Set.of(), Set.of()));
        }
        return new Catalog(
                1, null, new TreeMap<>(), tables, new TreeSet<>(), new TreeMap<>(), new TreeMap<>(), new TreeMap<>());
    }

    private static Index index(Index.Kind kind, String... columns) {
        return new Index(
                columns[0],
                kind,
                Stream.of(columns)
                        .map(column -> new Index.Part(column, 0, false))
                        .toList());
    }

    private static boolean isServed(String sql) {
        return new IndexLookup(CATALOG, STATISTICS, "shop", List.of(Value.of(7)))
                .serves(ParsedStatement.of(sql, RouterTest.SETTINGS, false)
                        .source()
                        .query());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM t WHERE id = ?",
                "SELECT UPPER(mail) FROM shop.t x WHERE 'a' = x.mail AND n > 3",
                "SELECT SUM(n) FROM t WHERE id IN (1, 2, '3')",
                "SELECT * FROM t WHERE person = 5 ORDER BY n",
                "SELECT * FROM t a JOIN t b ON b.id = a.n LEFT JOIN t c ON c.person = b.id WHERE a.id = 1",
                "SELECT * FROM t ORDER BY id DESC LIMIT 20",
                "SELECT * FROM t WHERE id > 500 ORDER BY id LIMIT ?",
                "SELECT * FROM t WHERE tenant = 4 AND created < 9 ORDER BY created DESC, id DESC LIMIT 20",
                "SELECT MIN(created), MAX(created) FROM t WHERE tenant = 4"
            })
    void anIndexServes(String sql) {
        assertThat(isServed(sql)).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM t WHERE n = 1",
                "SELECT * FROM t WHERE mail = ?",
                "SELECT * FROM t WHERE id = 1 OR n = 2",
                "SELECT * FROM t WHERE id = n",
                "SELECT COUNT(*) FROM t WHERE tenant = 4",
                "SELECT * FROM t a LEFT JOIN t b ON a.id = 1 AND b.id = 2",
                "SELECT * FROM t a JOIN t b ON b.n = a.id WHERE a.id = 1",
                "SELECT * FROM t ORDER BY id LIMIT 20 OFFSET 5000",
                "SELECT * FROM t WHERE n = 1 ORDER BY id LIMIT 20",
                "SELECT * FROM t WHERE tenant = 4 ORDER BY created DESC, id LIMIT 20",
                "SELECT COUNT(*) FROM t ORDER BY id LIMIT 1",
                "SELECT MAX(n) FROM t",
                "SELECT n FROM partial WHERE id = 1",
                "SELECT own_function(n) FROM t WHERE id = 1",
                "SELECT CONNECTION_ID(), n FROM t WHERE id = 1",
                "SELECT @a FROM t WHERE id = 1",
                "SELECT (SELECT SUM(n) FROM t) FROM t WHERE id = 1"
            })
    void noIndexServes(String sql) {
        assertThat(isServed(sql)).isFalse();
    }
}
