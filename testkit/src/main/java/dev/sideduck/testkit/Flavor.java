package dev.sideduck.testkit;

import java.util.Arrays;
import java.util.List;

/** A supported kind and version of source server. */
public enum Flavor {
    MYSQL_9("mysql-9", "mysql:9", "debian", "mysql-server-core", "mysql-client-core"),
    MYSQL_8_4("mysql-8.4", "mysql:8.4", "conda", "mysql-server=8.4.2"),
    MYSQL_8_0("mysql-8.0", "mysql:8.0", "conda", "mysql-server=8.0.33"),
    MYSQL_5_7("mysql-5.7", "mysql:5.7", "conda", "mysql=5.7.20", "libxcrypt1"),
    MARIADB_11("mariadb-11", "mariadb:11", "debian", "mariadb-server-core", "mariadb-client-core");

    private static final String PROPERTY = "sideduck.flavor";

    private final String id;
    private final String image;
    private final String origin;
    private final String packages;

    Flavor(String id, String image, String origin, String... packages) {
        this.id = id;
        this.image = image;
        this.origin = origin;
        this.packages = String.join(" ", packages);
    }

    /** The flavor that {@code -Dsideduck.flavor} names, by default that of the {@code mysqld} on PATH, else MySQL 9. */
    public static Flavor selected() {
        String id = System.getProperty(PROPERTY);
        if (id == null) {
            return Installation.flavorOnPath().orElse(MYSQL_9);
        }
        return Arrays.stream(values())
                .filter(flavor -> flavor.id.equals(id))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException(
                        PROPERTY + " is " + id + "; choose one of " + Arrays.toString(values())));
    }

    public boolean isMariaDb() {
        return this == MARIADB_11;
    }

    /** The server options that turn GTIDs on. MariaDB always has them. */
    public List<String> gtidOptions() {
        return isMariaDb() ? List.of() : List.of("--gtid-mode=ON", "--enforce-gtid-consistency=ON");
    }

    String image() {
        return image;
    }

    String origin() {
        return origin;
    }

    List<String> packages() {
        return List.of(packages.split(" "));
    }

    String serverProgram() {
        return isMariaDb() ? "mariadbd" : "mysqld";
    }

    /** Whether a server that prints this for {@code --version} is of this flavor. */
    boolean matches(String versionLine) {
        return versionLine.contains("MariaDB") == isMariaDb()
                && versionLine.contains("Ver " + id.substring(id.indexOf('-') + 1) + ".");
    }

    @Override
    public String toString() {
        return id;
    }
}
