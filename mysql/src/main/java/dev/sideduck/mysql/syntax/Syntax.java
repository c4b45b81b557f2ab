package dev.sideduck.mysql.syntax;

/**
 * What decides how a statement splits into tokens.
 *
 * @param version the server's, as in versioned comments: 80033 for 8.0.33
 */
public record Syntax(boolean mariaDb, int version, SqlMode sqlMode) {}
