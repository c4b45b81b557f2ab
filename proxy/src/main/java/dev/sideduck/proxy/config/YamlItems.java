package dev.sideduck.proxy.config;

import dev.sideduck.replicator.SetupException;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.reader.UnicodeReader;
import org.yaml.snakeyaml.resolver.Resolver;

/** Reads YAML with every value kept as text, so that {@code off} and {@code 0123} stay as they were typed. */
final class YamlItems {
    private static final int DEEPEST = 8;
    private static final int MOST_VALUES = 200_000;

    private static final Pattern NO_BREAK_SPACE = Pattern.compile("(?m)^[ -]*+(\\w++:)?\\xA0");

    private final String source;
    private final Path base;
    private int values;

    private YamlItems(String source, Path base) {
        this.source = source;
        this.base = base;
    }

    static Item read(Path file) {
        try (Reader reader = new UnicodeReader(Files.newInputStream(file))) {
            StringWriter text = new StringWriter();
            reader.transferTo(text);
            return parse(text.toString(), file.toString(), file.resolveSibling(""));
        } catch (IOException e) {
            throw new SetupException("The config file cannot be read: " + FileProblems.describe(file, e), e);
        }
    }

    static Item parse(String text, String place, Path base) {
        Matcher pasted = NO_BREAK_SPACE.matcher(text);
        if (pasted.find()) {
            throw new SetupException(
                    place + ", line " + text.substring(0, pasted.end()).lines().count()
                            + ": this has a no-break space, as text copied from a web page does; type a plain space");
        }
        return new YamlItems(place, base).compose(new StringReader(text));
    }

    private Item compose(Reader reader) {
        LoaderOptions options = new LoaderOptions();
        options.setMergeOnCompose(true);
        try {
            Node root = new Composer(new ParserImpl(new StreamReader(reader), options), new Resolver(), options)
                    .getSingleNode();
            return root == null || root.getTag().equals(Tag.NULL)
                    ? new Item(source, base, new Item.Fields(Map.of()))
                    : item(root, line(root.getStartMark()), "", 0);
        } catch (MarkedYAMLException e) {
            throw new SetupException(line(e.getProblemMark()) + ": " + explain(e));
        } catch (YAMLException e) {
            throw new SetupException(source + ": this cannot be read as YAML: " + e.getMessage());
        }
    }

    /** The library's own message quotes the line, which may hold a password. */
    private static String explain(MarkedYAMLException error) {
        String problem = String.valueOf(error.getProblem());
        if (problem.contains("TAB")) {
            return "YAML is indented with spaces, not tabs";
        }
        if (problem.contains("alias") || problem.contains("tag") || problem.contains("alphabetic")) {
            return "put a value in quotes if it starts with *, & or !";
        }
        if (problem.contains("escape")) {
            return "a backslash starts an escape in double quotes; use single quotes";
        }
        if (problem.contains("another document")) {
            return "a second YAML document starts here; remove the '---'";
        }
        Mark start = error.getContextMark();
        return "this is not valid YAML (" + problem + "); check the indentation, quotes and colons"
                + (start == null ? "" : " from line " + (start.getLine() + 1));
    }

    private String line(Mark mark) {
        return source + ", line " + (mark.getLine() + 1);
    }

    private Item item(Node node, String place, String key, int depth) {
        if (depth > DEEPEST || ++values > MOST_VALUES) {
            throw new SetupException(place + ": the settings are nested too deeply, or repeat themselves");
        }
        if (node instanceof ScalarNode scalar) {
            if (!node.getTag().startsWith(Tag.PREFIX)) {
                throw new SetupException(place + ": put a value in quotes if it starts with !");
            }
            if (scalar.isPlain() && scalar.getValue().isEmpty()) {
                throw new SetupException(place
                        + ": the value is missing; give one, in quotes if it starts with # or &, or remove the key");
            }
            return new Item(place, base, new Item.Text(scalar.getValue()));
        }
        if (node instanceof SequenceNode sequence) {
            List<Item> items = new ArrayList<>();
            for (Node entry : sequence.getValue()) {
                items.add(item(entry, line(entry.getStartMark()) + ": " + key, key, depth + 1));
            }
            return new Item(place, base, new Item.Items(items));
        }
        Map<String, Item> fields = new LinkedHashMap<>();
        for (NodeTuple field : ((MappingNode) node).getValue()) {
            String at = line(field.getKeyNode().getStartMark());
            if (!(field.getKeyNode() instanceof ScalarNode name)) {
                throw new SetupException(at + ": a key must be a plain word");
            }
            String spelt = name.getValue().strip();
            if (!spelt.matches("[\\w .-]*")) {
                throw new SetupException(at + ": expected a key, a colon, a space and then the value");
            }
            Item value = item(field.getValueNode(), at + ": " + spelt, spelt, depth + 1);
            if (fields.put(spelt.toLowerCase(Locale.ROOT).replaceAll("[-.]", "_"), value) != null) {
                throw value.mistake("this key is given twice");
            }
        }
        return new Item(place, base, new Item.Fields(fields));
    }
}
