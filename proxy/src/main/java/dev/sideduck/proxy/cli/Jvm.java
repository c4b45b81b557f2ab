package dev.sideduck.proxy.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.lang.reflect.Field;
import java.lang.reflect.Proxy;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

/** Does in the process what would otherwise take flags for {@code java}. */
final class Jvm {
    private static final long HEAP_CHECK_NANOS = 250_000_000;

    /** Leaving without a clean close loses nothing that was committed. */
    private static final Duration LONGEST_STOP = Duration.ofSeconds(9);

    private Jvm() {}

    /** From JDK 24 on, Arrow's use of Unsafe prints a warning that no manifest entry turns off. */
    static void silenceUnsafeWarning() {
        try {
            Field warned = Class.forName("sun.misc.Unsafe").getDeclaredField("memoryAccessWarned");
            warned.setAccessible(true);
            warned.setBoolean(null, true);
        } catch (ReflectiveOperationException olderJdk) {
            // It has no such warning.
        }
    }

    /** Before JDK 18 the default character set follows the locale, and the binlog library encodes passwords in it. */
    static void defaultToUtf8() {
        if (Runtime.version().feature() >= 18 || Charset.defaultCharset().equals(UTF_8)) {
            return;
        }
        try {
            Class<?> type = Class.forName("sun.misc.Unsafe");
            Field instance = type.getDeclaredField("theUnsafe");
            instance.setAccessible(true);
            Object unsafe = instance.get(null);
            Object offset = type.getMethod("staticFieldOffset", Field.class)
                    .invoke(unsafe, Charset.class.getDeclaredField("defaultCharset"));
            type.getMethod("putObjectVolatile", Object.class, long.class, Object.class)
                    .invoke(unsafe, Charset.class, offset, UTF_8);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Sideduck needs the module jdk.unsupported", e);
        }
    }

    /** Without {@code -Xmx} the heap grows far past its live data. A full collection gives the excess back. */
    static void keepHeapWithin(long bytes) {
        keepHeapWithin(bytes, HEAP_CHECK_NANOS, 20);
    }

    /** For a command that makes garbage at full speed, and whose pauses hold up nobody. */
    static void keepHeapCloseTo(long bytes) {
        keepHeapWithin(bytes, HEAP_CHECK_NANOS / 25, 1);
    }

    private static void keepHeapWithin(long bytes, long checkNanos, int restPerPause) {
        if (Runtime.getRuntime().maxMemory() <= bytes) {
            return;
        }
        daemon("heap-guard", () -> {
            HotSpotDiagnosticMXBean options = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
            options.setVMOption("MinHeapFreeRatio", "20");
            options.setVMOption("MaxHeapFreeRatio", "60");
            while (true) {
                long began = System.nanoTime();
                if (Runtime.getRuntime().totalMemory() > bytes) {
                    System.gc();
                }
                sleep(Math.max(checkNanos, restPerPause * (System.nanoTime() - began)));
            }
        });
    }

    /**
     * Handles SIGTERM and Ctrl-C. Unlike a shutdown hook this lets the process exit with 0. A second signal, or the end
     * of {@link #LONGEST_STOP}, halts it.
     */
    static void onStopSignal(Runnable action) {
        AtomicBoolean signalled = new AtomicBoolean();
        Runnable handler = () -> {
            if (!signalled.getAndSet(true)) {
                action.run();
                sleep(LONGEST_STOP.toNanos());
            }
            Runtime.getRuntime().halt(Exit.FAILED.status());
        };
        try {
            Class<?> signal = Class.forName("sun.misc.Signal");
            Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
            Object proxy = Proxy.newProxyInstance(
                    Jvm.class.getClassLoader(), new Class<?>[] {handlerType}, (self, method, arguments) -> {
                        handler.run();
                        return null;
                    });
            for (String name : List.of("TERM", "INT")) {
                signal.getMethod("handle", signal, handlerType)
                        .invoke(null, signal.getConstructor(String.class).newInstance(name), proxy);
            }
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Sideduck needs the module jdk.unsupported", e);
        }
    }

    static void sleep(long nanos) {
        for (long end = System.nanoTime() + nanos; end - System.nanoTime() > 0; ) {
            LockSupport.parkNanos(end - System.nanoTime());
        }
    }

    static void daemon(String name, Runnable task) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        thread.start();
    }
}
