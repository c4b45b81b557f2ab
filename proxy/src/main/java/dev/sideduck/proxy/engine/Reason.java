package dev.sideduck.proxy.engine;

import java.util.Locale;

/** Why a statement goes to MySQL. */
public enum Reason {
    HINT("it has the ROUTE_MYSQL hint"),
    LOOKUP("an index finds its few rows sooner than the copy can"),
    WRITE("it writes"),
    SEVERAL("it came in one text with other statements"),
    LOCKING_READ("it locks rows"),
    TRANSACTION("it is part of a transaction that is not read-only, or that has already used MySQL"),
    SESSION_STATE("it uses or changes state that the connection has on MySQL"),
    METADATA("MySQL knows of tables that the copy does not have"),
    NOT_REPLICATED("it reads a table or a column that is not in the copy"),
    UNSUPPORTED("Sideduck cannot give MySQL's answer to it"),
    LAG("the copy is older than the connection allows"),
    OWN_WRITES("the copy may lack a write that was made through this sidecar"),
    MIXED_COMMITS("the tables that it reads are not as of one commit in the copy"),
    UNAVAILABLE("the copy could not run it just now");

    private final String explanation;

    Reason(String explanation) {
        this.explanation = explanation;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    String explanation() {
        return explanation;
    }
}
