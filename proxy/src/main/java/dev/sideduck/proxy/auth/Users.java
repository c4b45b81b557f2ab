package dev.sideduck.proxy.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** All accounts. Names are case-sensitive, as in MySQL. */
public final class Users {
    private final Map<String, User> byName;

    public Users(List<User> users) {
        byName = new LinkedHashMap<>();
        users.forEach(user -> byName.put(user.name(), user));
    }

    public Optional<User> find(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    /** Checks a clear password, in a time that does not depend on how much of it is right. */
    public Optional<User> logIn(String name, String password) {
        return find(name)
                .filter(user -> MessageDigest.isEqual(
                        password.getBytes(UTF_8), user.password().getBytes(UTF_8)));
    }

    public Collection<User> all() {
        return List.copyOf(byName.values());
    }
}
