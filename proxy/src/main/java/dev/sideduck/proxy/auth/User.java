package dev.sideduck.proxy.auth;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TablePattern;
import java.util.List;
import java.util.function.Supplier;

/** An account on the query ports. There is one instance per account. */
public final class User {
    private final String name;
    private final Supplier<String> password;
    private final List<TablePattern> tables;
    private final boolean administrator;
    private final boolean readOnly;

    public User(
            String name,
            Supplier<String> password,
            List<TablePattern> tables,
            boolean administrator,
            boolean readOnly) {
        this.name = name;
        this.password = password;
        this.tables = List.copyOf(tables);
        this.administrator = administrator;
        this.readOnly = readOnly;
    }

    /** An administrator who reads every table. */
    public static User unrestricted(String name, Supplier<String> password) {
        return new User(name, password, List.of(TablePattern.ALL), true, false);
    }

    public String name() {
        return name;
    }

    /** The clear password, which MySQL's scrambles need. It changes when its file is rotated. */
    public String password() {
        return password.get();
    }

    public boolean administrator() {
        return administrator;
    }

    /** Whether all the user's transactions are read-only. */
    public boolean readOnly() {
        return readOnly;
    }

    /** Whether the user may do all that the forwarding account can. */
    public boolean forwardsUnchecked() {
        return !readOnly && readsEverything();
    }

    public boolean mayRead(TableName table) {
        return tables.stream().anyMatch(pattern -> pattern.matches(table));
    }

    /** Whether any table of the database could be allowed. */
    public boolean mayUse(String database) {
        return tables.stream().anyMatch(pattern -> pattern.matchesDatabase(database));
    }

    public boolean readsEverything() {
        return tables.contains(TablePattern.ALL);
    }

    @Override
    public String toString() {
        return name;
    }
}
