package dev.sideduck.proxy.auth;

import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.TablePattern;
import dev.sideduck.replicator.tables.DerivedNames;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** An account on the query ports. There is one instance per account. */
public final class User {
    private final String name;
    private final Supplier<String> password;
    private final List<TablePattern> tables;
    private final List<Restriction> restrictions;
    private final boolean administrator;
    private final boolean readOnly;

    public User(
            String name,
            Supplier<String> password,
            List<TablePattern> tables,
            boolean administrator,
            boolean readOnly) {
        this(name, password, tables, List.of(), administrator, readOnly);
    }

    /** {@code tables} are granted whole, unless one of the {@code restrictions} covers them too. */
    public User(
            String name,
            Supplier<String> password,
            List<TablePattern> tables,
            List<Restriction> restrictions,
            boolean administrator,
            boolean readOnly) {
        this.name = name;
        this.password = password;
        this.tables = List.copyOf(tables);
        this.restrictions = List.copyOf(restrictions);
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
        return patterns().anyMatch(pattern -> pattern.matches(table));
    }

    private Stream<TablePattern> patterns() {
        return Stream.concat(tables.stream(), restrictions.stream().map(Restriction::tables));
    }

    public List<Restriction> restrictions() {
        return restrictions;
    }

    /**
     * All that hold for a table, whatever their order: its own, and those of the table whose history or shadow it is. An
     * entry that grants it whole by its exact name lifts those of patterns.
     */
    public List<Restriction> restrictionsOn(TableName table) {
        if (restrictions.isEmpty()) {
            return List.of();
        }
        boolean named = isGrantedByName(table);
        List<TableName> originals = DerivedNames.originalsOf(table);
        return restrictions.stream()
                .filter(restriction -> !named || restriction.tables().isExact())
                .filter(restriction ->
                        restriction.covers(table) || originals.stream().anyMatch(restriction::covers))
                .toList();
    }

    public boolean isGrantedByName(TableName table) {
        return tables.contains(new TablePattern(table.database(), table.table()));
    }

    /** Whether the user may see every row and column of the table. */
    public boolean mayReadWhole(TableName table) {
        return mayRead(table) && restrictionsOn(table).isEmpty();
    }

    /** Whether any table of the database could be allowed. */
    public boolean mayUse(String database) {
        return patterns().anyMatch(pattern -> pattern.matchesDatabase(database));
    }

    public boolean readsEverything() {
        return tables.contains(TablePattern.ALL) && restrictions.isEmpty();
    }

    @Override
    public String toString() {
        return name;
    }
}
