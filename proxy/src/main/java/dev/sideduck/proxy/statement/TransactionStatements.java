package dev.sideduck.proxy.statement;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.proxy.session.Transactions;
import dev.sideduck.proxy.session.Transactions.Characteristics;
import java.util.List;

/** BEGIN, START TRANSACTION, COMMIT, ROLLBACK and savepoints. Each method starts after the statement's first word. */
record TransactionStatements(Transactions transactions, Words words) {
    private static final List<String> LEVELS =
            List.of("READ-UNCOMMITTED", "READ-COMMITTED", "REPEATABLE-READ", "SERIALIZABLE");

    /** Reads what follows SET TRANSACTION. */
    static Characteristics characteristics(Words words) {
        String isolation = null;
        Boolean readOnly = null;
        do {
            if (words.accept("ISOLATION", "LEVEL")) {
                isolation = LEVELS.stream()
                        .filter(level -> words.accept(level.split("-", -1)))
                        .findFirst()
                        .orElseThrow(words::syntaxError);
            } else {
                readOnly = accessMode(words);
            }
        } while (words.accept(","));
        return new Characteristics(isolation, readOnly);
    }

    private static boolean accessMode(Words words) {
        if (words.accept("READ", "ONLY")) {
            return true;
        }
        words.expect("READ", "WRITE");
        return false;
    }

    void begin() {
        words.accept("WORK");
        words.expectEnd();
        transactions.begin(Characteristics.DEFAULT);
    }

    void start() {
        if (!words.accept("TRANSACTION")) {
            throw LocalStatements.readOnly();
        }
        boolean snapshotNow = false;
        Boolean readOnly = null;
        for (boolean more = !words.atEnd(); more; more = words.accept(",")) {
            if (words.accept("WITH", "CONSISTENT", "SNAPSHOT")) {
                snapshotNow = true;
            } else {
                readOnly = accessMode(words);
            }
        }
        words.expectEnd();
        transactions.begin(new Characteristics(null, readOnly));
        if (snapshotNow) {
            transactions.pin();
        }
    }

    void rollBack() {
        if (!words.accept("TO") && !words.accept("WORK", "TO")) {
            end();
            return;
        }
        words.accept("SAVEPOINT");
        transactions.returnTo(lastName(), false);
    }

    void end() {
        words.accept("WORK");
        boolean chain = words.accept("AND", "CHAIN");
        words.accept("AND", "NO", "CHAIN");
        if (words.accept("RELEASE")) {
            throw QueryException.notSupported("RELEASE at the end of a transaction");
        }
        words.accept("NO", "RELEASE");
        words.expectEnd();
        Characteristics same = transactions.characteristics();
        transactions.close();
        if (chain) {
            transactions.begin(same);
        }
    }

    void save() {
        transactions.save(lastName());
    }

    void release() {
        words.expect("SAVEPOINT");
        transactions.returnTo(lastName(), true);
    }

    private String lastName() {
        String name = words.name();
        words.expectEnd();
        return name;
    }
}
