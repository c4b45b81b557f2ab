package dev.sideduck.replicator;

/**
 * The writer's last resort when queries keep it from the memory that it needs: running ones stop, and new ones wait.
 * Safe for use by many threads.
 */
public final class WriterPriority {
    private volatile boolean claimed;

    public void claim() {
        claimed = true;
    }

    public void release() {
        if (claimed) {
            synchronized (this) {
                claimed = false;
                notifyAll();
            }
        }
    }

    public boolean isClaimed() {
        return claimed;
    }

    public synchronized void awaitRelease() throws InterruptedException {
        while (claimed) {
            wait();
        }
    }
}
