package dev.sideduck.proxy.log;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The latest log events. */
public final class RecentLog {
    private static final int KEPT = 200;
    private static final int LONGEST_MESSAGE = 4000;

    private final Deque<Entry> entries = new ArrayDeque<>();
    private long count;

    /** Numbers start at 1. */
    public record Entry(long number, Instant time, String level, String message) {}

    public synchronized void add(Instant time, String level, String message) {
        entries.add(new Entry(++count, time, level, message.substring(0, Math.min(message.length(), LONGEST_MESSAGE))));
        if (entries.size() > KEPT) {
            entries.remove();
        }
    }

    public synchronized List<Entry> after(long number) {
        return entries.stream().filter(entry -> entry.number() > number).toList();
    }
}
