package dev.sideduck.benchmarks.scenario;

/** The contenders, as the report calls them. */
final class Names {
    static final String SIDEDUCK = "Sideduck";
    static final String DEBEZIUM = "Debezium";
    static final String MYSQL = "MySQL";

    private Names() {}
}
