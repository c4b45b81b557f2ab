package dev.sideduck.replicator.position;

/** A byte in a binlog file. Comparable only with offsets of the same server. */
public record FileOffset(String file, long offset) implements Comparable<FileOffset> {
    /** Where a file's first event starts. */
    public static final long FIRST_EVENT = 4;

    /** The number that ends the file's name, which may outgrow its six digits. */
    public long fileNumber() {
        return Long.parseLong(file, file.lastIndexOf('.') + 1, file.length(), 10);
    }

    public boolean reaches(FileOffset other) {
        return compareTo(other) >= 0;
    }

    @Override
    public int compareTo(FileOffset other) {
        return file.equals(other.file)
                ? Long.compare(offset, other.offset)
                : Long.compare(fileNumber(), other.fileNumber());
    }

    @Override
    public String toString() {
        return file + ":" + offset;
    }
}
