package dev.sideduck.proxy.config;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.TablePattern;
import dev.sideduck.proxy.auth.Restriction;
import dev.sideduck.proxy.auth.User;
import dev.sideduck.proxy.auth.Users;
import dev.sideduck.proxy.sql.query.RowFilter;
import dev.sideduck.replicator.SourceConfig;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/** Reads the {@code users} setting. */
final class Accounts {
    private static final List<String> KEYS =
            List.of("name", "password", "password_file", "tables", "admin", "read_only");

    private static final List<String> TABLE_KEYS = List.of("name", "where", "exclude_columns");

    private Accounts() {}

    static Users read(Layers layers, Supplier<SourceConfig> source) {
        return layers.find(Key.USERS).map(Accounts::listed).orElseGet(() -> {
            SourceConfig account = source.get();
            return new Users(List.of(User.unrestricted(account.user(), account.password())));
        });
    }

    private static Users listed(Item setting) {
        Map<String, User> users = new LinkedHashMap<>();
        for (Item entry : setting.list()) {
            User user = user(entry);
            if (users.put(user.name(), user) != null) {
                throw entry.mistake("the user '" + user + "' is listed twice");
            }
        }
        if (users.isEmpty()) {
            throw setting.mistake("list at least one user, or remove the key to log in as the source's user");
        }
        return new Users(List.copyOf(users.values()));
    }

    private static User user(Item entry) {
        Map<String, Item> fields = entry.fields(KEYS);
        Item name = fields.get("name");
        if (name == null || name.text().contains(":")) {
            throw entry.mistake("each user needs a name, without a colon in it");
        }
        Item tables = fields.get("tables");
        Item admin = fields.get("admin");
        Item readOnly = fields.get("read_only");
        boolean administrator = admin != null && admin.flag();
        List<TablePattern> patterns = new ArrayList<>(tables == null ? List.of(TablePattern.ALL) : List.of());
        List<Restriction> restrictions = new ArrayList<>();
        for (Item table : tables == null ? List.<Item>of() : tables.list()) {
            Restriction grant = grant(table);
            if (grant.where() == null && grant.excludedColumns().isEmpty()) {
                patterns.add(grant.tables());
            } else {
                restrictions.add(grant);
            }
        }
        if (administrator && !(patterns.contains(TablePattern.ALL) && restrictions.isEmpty())) {
            throw entry.mistake("an administrator sees every table in logs and backups; remove tables or admin");
        }
        return new User(
                name.text(),
                Layers.secret(fields.get("password"), fields.get("password_file"))
                        .orElseThrow(() -> entry.mistake("each user needs a password or a password_file")),
                patterns,
                restrictions,
                administrator,
                readOnly != null && readOnly.flag());
    }

    private static Restriction grant(Item entry) {
        Map<String, Item> fields = TableRules.fields(entry, TABLE_KEYS);
        Item where = fields.get("where");
        return new Restriction(
                TableRules.pattern(Objects.requireNonNull(fields.get("name"))),
                where == null ? null : condition(where),
                TableRules.excludedColumns(fields));
    }

    private static String condition(Item where) {
        try {
            RowFilter.checkSyntax(where.text());
            return where.text();
        } catch (QueryException e) {
            throw where.mistake("write one MySQL condition, such as tenant_id = 7 (" + e.getMessage() + ")");
        }
    }
}
