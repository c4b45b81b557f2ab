package dev.sideduck.proxy.statement;

import java.util.Locale;

/** What follows {@code @@}: a lower-case name, and the scope in front of it, which is empty if there is none. */
public record VariableName(String scope, String name) {
    public static VariableName of(String written) {
        String lower = written.toLowerCase(Locale.ROOT);
        int dot = lower.indexOf('.');
        String scope = dot < 0 ? "" : lower.substring(0, dot);
        return isScope(scope) ? new VariableName(scope, lower.substring(dot + 1)) : new VariableName("", lower);
    }

    private static boolean isScope(String word) {
        return switch (word) {
            case "session", "local", "global", "persist", "persist_only" -> true;
            default -> false;
        };
    }

    public boolean global() {
        return scope.equals("global") || scope.startsWith("persist");
    }
}
