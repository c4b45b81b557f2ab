package dev.sideduck.replicator.check;

import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.replicator.SourceConfig;
import dev.sideduck.replicator.SourceConfig.TlsMode;
import dev.sideduck.replicator.source.Queries;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.security.GeneralSecurityException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Reachability, log-in and TLS. */
record ConnectionCheck(SourceConfig source) {
    private static final String CONNECTION = "connection";
    static final String LOG_IN = "log-in";
    private static final String TLS = "TLS";
    private static final int OLDEST_MYSQL = 50700;
    private static final int OLDEST_MARIADB = 100300;

    List<Finding> succeeded(Connection connection, SourceServer server) throws SQLException {
        String found = (server.mariaDb() ? "" : "MySQL ") + server.variable("version", "") + " at " + address();
        return List.of(
                server.version() >= (server.mariaDb() ? OLDEST_MARIADB : OLDEST_MYSQL)
                        ? Finding.ok(CONNECTION, found)
                        : Finding.failure(CONNECTION, found + " is too old", "Upgrade the source."),
                Finding.ok(LOG_IN, "as " + Queries.value(connection, "SELECT CURRENT_USER()")),
                tls(Queries.rows(connection, "SHOW SESSION STATUS LIKE 'Ssl_version'")));
    }

    private Finding tls(List<List<String>> status) {
        String version = status.isEmpty() ? "" : status.get(0).get(1);
        if (!version.isEmpty()) {
            return Finding.ok(
                    TLS,
                    version
                            + switch (source.tlsMode()) {
                                case VERIFY_IDENTITY -> ", certificate and host name verified";
                                case VERIFY_CA -> ", certificate verified";
                                case DISABLED, PREFERRED, REQUIRED -> ", certificate not verified";
                            });
        }
        return source.tlsMode() == TlsMode.DISABLED || source.host().matches("localhost|127\\.[\\d.]+|\\[?::1]?")
                ? Finding.ok(TLS, "not used")
                : Finding.warning(
                        TLS,
                        "the source offers no TLS, so rows cross the network in the clear",
                        "Set ssl_cert and ssl_key on the source, or add ?ssl-mode=DISABLED to --source.");
    }

    Finding failed(Exception failure) {
        List<Throwable> causes = Stream.<Throwable>iterate(failure, Objects::nonNull, Throwable::getCause)
                .toList();
        String root = String.valueOf(causes.get(causes.size() - 1).getMessage())
                .lines()
                .findFirst()
                .orElse("");
        int code = failure instanceof SQLException sql ? sql.getErrorCode() : 0;
        return refused(code, root).or(() -> mismatched(causes, root)).orElseGet(() -> unreachable(causes, code, root));
    }

    /** The errors with which a server turns an account away. */
    private Optional<Finding> refused(int code, String message) {
        String account = Account.quote(source.user(), "%");
        String remedy = switch (code) {
            case 1045, 1698 ->
                "Check the user and password in --source"
                        + (source.tlsMode() == TlsMode.DISABLED ? ", and whether the account requires TLS" : "")
                        + ". To create the account, run on the source:\n" + creation(account);
            case 1130 -> "Run on the source:\n" + creation(account);
            case 1129 ->
                "Run on the source: TRUNCATE TABLE performance_schema.host_cache; (or FLUSH HOSTS; before 8.0)";
            case 1820, 1862 -> "Run on the source: ALTER USER " + account + " IDENTIFIED BY '<password>';";
            case 3118, 3955, 4151 -> "Run on the source: ALTER USER " + account + " ACCOUNT UNLOCK;";
            case 3159 -> "The source requires TLS. Set ssl-mode to REQUIRED or stricter.";
            default -> "";
        };
        return remedy.isEmpty()
                ? Optional.empty()
                : Optional.of(Finding.failure(code == 3159 ? TLS : LOG_IN, message, remedy));
    }

    private static String creation(String account) {
        return "CREATE USER " + account + " IDENTIFIED BY '<password>';\n"
                + "GRANT SELECT, REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO " + account + ";";
    }

    /** The driver tells these apart only by its words. */
    private Optional<Finding> mismatched(List<Throwable> causes, String root) {
        Finding finding = null;
        if (says(causes, "No subject alternative|No name matching")) {
            finding = Finding.failure(
                    TLS,
                    "the source's certificate is not for the host name " + source.host(),
                    "Put a name from the certificate in --source, or set ssl-mode to VERIFY_CA.");
        } else if (has(causes, GeneralSecurityException.class)) {
            finding = Finding.failure(
                    TLS,
                    "the source's certificate is not trusted: " + root,
                    "Set ssl-ca to the PEM file of the authority that signed it; renew it if it has expired.");
        } else if (says(causes, "SSL Connection required, but not")) {
            finding = Finding.failure(
                    TLS,
                    "ssl-mode is " + source.tlsMode() + ", but the source offers no TLS",
                    "Set ssl_cert and ssl_key on the source, or set ssl-mode to PREFERRED.");
        } else if (says(causes, "protocol_version|handshake_failure|No appropriate protocol|protocol version TLS")) {
            finding = Finding.failure(
                    TLS,
                    "the source and Java have no TLS version or cipher in common: " + root,
                    "Allow TLSv1.2 in the source's tls_version, or set ssl-mode to DISABLED.");
        } else if (says(causes, "mysql_clear_password")) {
            finding = Finding.failure(
                    LOG_IN,
                    "the account logs in with a clear password or token, which is sent only over verified TLS",
                    "Set ssl-mode to VERIFY_IDENTITY or VERIFY_CA, and ssl-ca to the PEM file of the source's authority.");
        } else if (says(causes, "Unable to load authentication plugin")) {
            finding = Finding.failure(
                    LOG_IN,
                    root,
                    "Run on the source: ALTER USER " + Account.quote(source.user(), "%")
                            + " IDENTIFIED BY '<password>';");
        } else if (says(causes, "Unsupported protocol version|Packet for query is too large")) {
            finding = Finding.failure(
                    CONNECTION,
                    address() + " does not speak the classic MySQL protocol",
                    "Put the port that mysql clients use, usually 3306, in --source.");
        }
        return Optional.ofNullable(finding);
    }

    private Finding unreachable(List<Throwable> causes, int code, String root) {
        String detail = address() + " failed to answer: " + root;
        String remedy = "Check that MySQL, and not another service, listens on this port, and see its error log.";
        if (has(causes, UnknownHostException.class)) {
            detail = "the host name " + source.host() + " is not known";
            remedy = "Check the host in --source.";
        } else if (has(causes, ConnectException.class)) {
            detail = "nothing accepts connections at " + address();
            remedy = "Start MySQL, or check the host and port in --source and the source's bind_address.";
        } else if (has(causes, SocketTimeoutException.class)) {
            detail = address() + " did not answer in time";
            remedy = "Check the host and port in --source, and any firewall on the way.";
        } else if (code == 1040 || code == 1203 || code == 1226) {
            remedy = "Raise max_connections on the source, or this account's own limit.";
        }
        return new Finding(CONNECTION, Finding.Status.UNREACHABLE, detail, remedy);
    }

    private static boolean has(List<Throwable> causes, Class<? extends Throwable> kind) {
        return causes.stream().anyMatch(kind::isInstance);
    }

    private static boolean says(List<Throwable> causes, String phrases) {
        return causes.stream()
                .anyMatch(cause -> String.valueOf(cause.getMessage()).matches("(?s).*(" + phrases + ").*"));
    }

    private String address() {
        return source.host() + ":" + source.port();
    }
}
