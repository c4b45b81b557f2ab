package dev.sideduck.benchmarks.data;

/** A kind of table, with a row for each whole number {@code n}. No value is NULL or holds a tab or a backslash. */
public enum Shape {
    /** Ten columns, about 90 bytes a row. */
    NARROW("id BIGINT PRIMARY KEY, " + Parts.NARROW_COLUMNS, "n, " + Parts.NARROW_VALUES),
    KEYLESS("id BIGINT NOT NULL, " + Parts.NARROW_COLUMNS + ", KEY (id)", "n, " + Parts.NARROW_VALUES),
    STRING_KEYED(
            "uid CHAR(32) PRIMARY KEY, id BIGINT NOT NULL, " + Parts.NARROW_COLUMNS + ", KEY (id)",
            Parts.hex("n", 32) + ", n, " + Parts.NARROW_VALUES),
    /** The narrow columns, text and a JSON document: about 1 KB a row. */
    WIDE(
            "id BIGINT PRIMARY KEY, " + Parts.NARROW_COLUMNS + ", title VARCHAR(200), body TEXT, attributes JSON",
            "n, " + Parts.NARROW_VALUES + ", CONCAT('Größe ', " + Parts.hex("n + 2", 60) + "), "
                    + "REPEAT(CONCAT(" + Parts.hex("n + 3", 60) + ", ' and '), 5 + n % 8), "
                    + "JSON_OBJECT('sku', " + Parts.hex("n + 4", 20) + ", 'price', n % 9000 / 4e0, 'active', n % 2 = 0,"
                    + " 'tags', JSON_ARRAY('new', 'sale', " + Parts.hex("n + 5", 12) + "),"
                    + " 'size', JSON_OBJECT('width', n % 300, 'height', n % 170), 'remark', " + Parts.hex("n + 6", 64)
                    + ")"),
    /** The narrow columns, short text in several scripts and a small JSON document: about 300 bytes a row. */
    DOCUMENTS(
            "id BIGINT PRIMARY KEY, " + Parts.NARROW_COLUMNS + ", title VARCHAR(120), props JSON",
            "n, " + Parts.NARROW_VALUES
                    + ", CONCAT(ELT(1 + n % 4, 'Übersicht ', 'Каталог товаров ', '商品一覧 ', 'Pricing – '), CRC32(n) % 2000), "
                    + "JSON_OBJECT('browser', ELT(1 + n % 3, 'Chrome', 'Safari', 'Firefox'), 'value', CRC32(n) % 1000 / 4e0,"
                    + " 'place', JSON_OBJECT('city', ELT(1 + n % 3, 'São Paulo', 'Москва', '東京')), 'tags', JSON_ARRAY(n % 7, n % 11))"),
    /** The table of sysbench's OLTP tests. */
    SYSBENCH(
            "id INT PRIMARY KEY, k INT NOT NULL, c CHAR(120) NOT NULL, pad CHAR(60) NOT NULL, KEY (k)",
            "n, CRC32(n) % 1000000, LEFT(SHA2(n, 512), 119), " + Parts.hex("n", 59));

    private final String columns;
    private final String values;

    Shape(String columns, String values) {
        this.columns = columns;
        this.values = values;
    }

    String create(String table) {
        return "CREATE TABLE " + table + " (" + columns + ")";
    }

    /** Inserts the rows numbered from {@code first}; at most {@link Source#NUMBERS} of them. */
    public String insert(String table, long first, long count) {
        return "INSERT INTO %s SELECT %s FROM (SELECT i + %s AS n FROM %s WHERE i < %s) numbered"
                .formatted(table, values, first, Source.NUMBERS_TABLE, count);
    }

    private static final class Parts {
        static final String NARROW_COLUMNS =
                "customer_id INT NOT NULL, quantity INT NOT NULL, status ENUM('new', 'paid', 'shipped', 'cancelled'),"
                        + " amount DECIMAL(12,2), weight DOUBLE, created_at DATETIME(6), due DATE, code VARCHAR(16),"
                        + " note VARCHAR(64)";
        static final String NARROW_VALUES =
                "CRC32(n) % 100000, n % 20, 1 + CRC32(n) % 4, CRC32(n + 1) % 1000000 / 100, CRC32(n + 2) / 1e6,"
                        + " TIMESTAMP '2024-01-01 00:00:00' + INTERVAL n * 731237 MICROSECOND,"
                        + " DATE '2024-01-01' + INTERVAL n % 900 DAY, CONCAT('C-', CRC32(n) % 99991), "
                        + hex("n + 1", 36);

        static String hex(String seed, int length) {
            return "LEFT(SHA2(" + seed + ", 256), " + length + ")";
        }
    }
}
