package dev.sideduck.replicator.types;

import dev.sideduck.replicator.bytes.ByteReader;
import dev.sideduck.replicator.bytes.ByteSink;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A legacy character set. It knows only how long a character is; what the character means comes from the source. */
final class LearntCharset implements Charsets.Transcoder {
    private final String name;
    private final Charsets.Teacher teacher;
    private final boolean extendsAscii;
    private final Map<Integer, List<byte[]>> pagesByPrefix = new ConcurrentHashMap<>();

    LearntCharset(String name, Charsets.Teacher teacher) {
        this.name = name;
        this.teacher = teacher;
        this.extendsAscii = !name.equals("swe7");
    }

    @Override
    public void toUtf8(ByteReader in, int length, ByteSink out) {
        byte[] text = in.array();
        int at = in.skip(length);
        int end = at + length;
        while (at < end) {
            int asciiEnd = at;
            while (extendsAscii && asciiEnd < end && text[asciiEnd] >= 0) {
                asciiEnd++;
            }
            if (asciiEnd > at) {
                out.put(text, at, asciiEnd - at);
                at = asciiEnd;
            } else {
                int size = characterLength(text[at] & 0xff, at + 1 < end ? text[at + 1] & 0xff : 0);
                int last = Math.min(at + size, end) - 1;
                out.put(page(text, at, last).get(text[last] & 0xff));
                at = last + 1;
            }
        }
    }

    private List<byte[]> page(byte[] text, int start, int end) {
        int prefix = 0;
        for (int i = start; i < end; i++) {
            prefix = prefix << 8 | (text[i] & 0xff);
        }
        List<byte[]> page = pagesByPrefix.get(prefix);
        if (page == null) {
            page = teacher.convertPage(name, Arrays.copyOfRange(text, start, end));
            pagesByPrefix.put(prefix, page);
        }
        return page;
    }

    private int characterLength(int first, int second) {
        return switch (name) {
            case "big5", "euckr", "gb2312", "gbk" -> 2;
            case "gb18030" -> second >= '0' && second <= '9' ? 4 : 2;
            case "sjis", "cp932" -> first >= 0xa1 && first <= 0xdf ? 1 : 2;
            case "ujis", "eucjpms" -> first == 0x8f ? 3 : 2;
            default -> 1;
        };
    }
}
