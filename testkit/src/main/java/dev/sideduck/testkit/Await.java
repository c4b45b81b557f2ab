package dev.sideduck.testkit;

import java.time.Duration;
import java.util.concurrent.Callable;

/** Waits for something that another thread or process brings about. */
public final class Await {
    /** Long enough for a loaded machine; a passing test never waits it out. */
    public static final Duration PATIENCE = Duration.ofMinutes(2);

    private static final long POLL_MILLIS = 25;

    private Await() {}

    /** Code that throws until the awaited state is reached. */
    @FunctionalInterface
    public interface Check {
        void run() throws Exception;
    }

    public static void until(String what, Callable<Boolean> condition) {
        until(what, PATIENCE, condition);
    }

    /** Polls the condition. An exception from it ends the wait at once. */
    public static void until(String what, Duration timeout, Callable<Boolean> condition) {
        long deadline = System.nanoTime() + timeout.toNanos();
        try {
            while (!condition.call()) {
                if (System.nanoTime() - deadline > 0) {
                    throw new AssertionError("Waited " + timeout.toSeconds() + " s in vain for " + what);
                }
                Thread.sleep(POLL_MILLIS);
            }
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new IllegalStateException("Failed while waiting for " + what, e);
        }
    }

    public static void untilPasses(Check check) {
        untilPasses(PATIENCE, check);
    }

    /** Repeats the check until it throws nothing; on timeout, fails with its last complaint. */
    public static void untilPasses(Duration timeout, Check check) {
        long deadline = System.nanoTime() + timeout.toNanos();
        until("a check to pass", timeout.plus(PATIENCE), () -> {
            try {
                check.run();
                return true;
            } catch (Exception | AssertionError e) {
                if (System.nanoTime() - deadline > 0) {
                    throw new AssertionError("Still failing after " + timeout.toSeconds() + " s: " + e, e);
                }
                return false;
            }
        });
    }
}
