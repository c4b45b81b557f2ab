package dev.sideduck.proxy.query.execution;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.testkit.Await;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class ExecutionSlotsTest {
    @Test
    void aQueryUnderWayWaitsBehindOneNewcomerOnly() throws InterruptedException {
        ExecutionSlots slots = new ExecutionSlots(1, 10);
        List<String> served = new CopyOnWriteArrayList<>();
        List<Thread> threads = new ArrayList<>();
        slots.take(new Cancellation(), true);

        for (String name : List.of("new 1", "new 2", "new 3", "under way")) {
            Thread thread = new Thread(() -> {
                slots.take(new Cancellation(), name.startsWith("new"));
                served.add(name);
                slots.release();
            });
            threads.add(thread);
            thread.start();
            Await.until(name + " waiting", () -> thread.getState() == Thread.State.WAITING);
        }
        slots.release();
        for (Thread thread : threads) {
            thread.join();
        }

        assertThat(served).containsExactly("new 1", "under way", "new 2", "new 3");
    }
}
