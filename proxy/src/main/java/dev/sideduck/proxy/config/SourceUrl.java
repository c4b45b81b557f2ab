package dev.sideduck.proxy.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sideduck.replicator.SourceConfig;
import dev.sideduck.replicator.SourceConfig.TlsMode;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A MySQL server's URL. No message quotes it, because it may hold a password. */
final class SourceUrl {
    private static final int DEFAULT_PORT = 3306;

    /** The last @ ends the password, so that one with @, / or # needs no escapes. */
    private static final Pattern URL = Pattern.compile(
            "(?:jdbc:)?(?:mysql|mariadb)://(?<user>[^:]+)(?::(?<password>.*))?@"
                    + "(?:\\[(?<ipv6>[\\w:.%]+)]|(?<host>[\\w.-]+))(?::(?<port>\\d{1,5}))?"
                    + "(?:/(?<database>[^?/@]*)/?)?(?:\\?(?<options>[^@]*))?",
            Pattern.CASE_INSENSITIVE);

    private final Item setting;
    private final Matcher parts;
    private final Map<String, Item> options = new HashMap<>();

    SourceUrl(Item setting) {
        this.setting = setting;
        this.parts = URL.matcher(setting.text());
        if (!parts.matches()) {
            throw setting.mistake("expected a URL such as mysql://user:password@host:3306/database");
        }
        for (String option : part("options").orElse("").split("&", -1)) {
            String[] pair = option.split("=", 2);
            String name = pair[0].toLowerCase(Locale.ROOT).replaceAll("[-_]", "");
            if (pair.length == 2 && (name.equals("sslmode") || name.equals("sslca"))) {
                options.put(name, new Item(setting.place(), setting.base(), new Item.Text(decode(pair[1]))));
            } else if (!option.isEmpty()) {
                throw setting.mistake("after the ?, only ssl-mode=MODE and ssl-ca=FILE are known");
            }
        }
    }

    /** The separate settings win over the URL's own parts. */
    SourceConfig config(Optional<Supplier<String>> password, Optional<Item> sslMode, Optional<Item> sslCa) {
        int port = part("port").map(Integer::parseInt).orElse(DEFAULT_PORT);
        if (port < 1 || port > 65535) {
            throw setting.mistake("the port must be from 1 to 65535");
        }
        String ownPassword = part("password").map(this::decode).orElse("");
        Optional<Path> authority = sslCa.or(() -> option("sslca")).map(SourceUrl::readableFile);
        TlsMode mode = sslMode.or(() -> option("sslmode"))
                .map(item -> item.choice(TlsMode.class))
                .orElse(authority.isPresent() ? TlsMode.VERIFY_CA : TlsMode.PREFERRED);
        return new SourceConfig(
                part("ipv6").or(() -> part("host")).orElseThrow(),
                port,
                decode(part("user").orElseThrow()),
                password.orElse(() -> ownPassword),
                part("database").map(this::decode).orElse(null),
                mode,
                authority.orElse(null));
    }

    static Path readableFile(Item setting) {
        if (!Files.isRegularFile(setting.path()) || !Files.isReadable(setting.path())) {
            throw setting.mistake(setting.path() + " is not a file that this user can read");
        }
        return setting.path();
    }

    private Optional<Item> option(String name) {
        return Optional.ofNullable(options.get(name));
    }

    private Optional<String> part(String name) {
        return Optional.ofNullable(parts.group(name)).filter(text -> !text.isEmpty());
    }

    private String decode(String text) {
        try {
            return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            throw setting.mistake("write a % in the URL as %25");
        }
    }
}
