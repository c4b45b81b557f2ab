package dev.sideduck.mysql.syntax;

/**
 * An optimizer hint comment.
 *
 * @param text what stands between its delimiters
 * @param nextToken the index of the token that follows it
 */
public record Hint(String text, int nextToken) {}
