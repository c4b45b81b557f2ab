package dev.sideduck.proxy.config;

import dev.sideduck.mysql.schema.TablePattern;
import dev.sideduck.proxy.auth.User;
import dev.sideduck.proxy.auth.Users;
import dev.sideduck.replicator.SourceConfig;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Reads the {@code users} setting. */
final class Accounts {
    private static final List<String> KEYS =
            List.of("name", "password", "password_file", "tables", "admin", "read_only");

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
        List<TablePattern> patterns = tables == null
                ? List.of(TablePattern.ALL)
                : tables.list().stream().map(TableRules::pattern).toList();
        if (administrator && !patterns.contains(TablePattern.ALL)) {
            throw entry.mistake("an administrator sees every table in logs and backups; remove tables or admin");
        }
        return new User(
                name.text(),
                Layers.secret(fields.get("password"), fields.get("password_file"))
                        .orElseThrow(() -> entry.mistake("each user needs a password or a password_file")),
                patterns,
                administrator,
                readOnly != null && readOnly.flag());
    }
}
