package dev.sideduck.proxy.session;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;

/** The heap that all connections together may fill with statements, parameters and variables. Safe for use by many threads. */
public final class ClientMemory {
    /** What each account may hold in any case, so that no client can stop the others' ordinary work. */
    private static final long ALLOWANCE = 64 << 10;

    private final long limit;

    // This and the state of every account are guarded by this.
    private long used;

    public ClientMemory(long limit) {
        this.limit = limit;
    }

    public long limit() {
        return limit;
    }

    public Account open() {
        return new Account();
    }

    /** What one connection holds. Closing it gives all back. */
    public final class Account implements AutoCloseable {
        private long held;

        private Account() {}

        /** Takes bytes, or with a negative number gives them back. Throws if there are not so many. */
        public void add(long bytes) {
            synchronized (ClientMemory.this) {
                long more = Math.max(ALLOWANCE, held + bytes) - Math.max(ALLOWANCE, held);
                if (more > 0 && used + more > limit) {
                    throw new QueryException(
                            ErrorCode.OUT_OF_MEMORY,
                            "The statements, parameters and variables of all connections may take " + (limit >> 20)
                                    + " MiB; send less at a time, close prepared statements, or raise the setting memory");
                }
                used += more;
                held += bytes;
            }
        }

        public void set(long bytes) {
            synchronized (ClientMemory.this) {
                add(bytes - held);
            }
        }

        @Override
        public void close() {
            set(0);
        }
    }
}
