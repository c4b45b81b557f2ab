package dev.sideduck.proxy.statement;

/** What a SHOW lists. */
public enum ShowSubject {
    DATABASES,
    TABLES,
    TABLE_STATUS,
    COLUMNS,
    INDEXES,
    CREATE_TABLE,
    CREATE_DATABASE,
    COLLATIONS,
    CHARACTER_SETS,
    ENGINES,
    TRIGGERS,
    EVENTS,
    ROUTINES,
    PLUGINS,
    VARIABLES,
    STATUS,
    WARNINGS,
    /** SHOW WARNINGS LIMIT 0. */
    NO_WARNINGS,
    PROCESSLIST,
    GRANTS,
    REPLICA_STATUS,
    SLAVE_STATUS
}
