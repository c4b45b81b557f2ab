package dev.sideduck.replicator.ddl;

import dev.sideduck.replicator.ddl.Token.Kind;
import io.debezium.antlr.mysql.SqlMode;
import io.debezium.ddl.parser.mysql.generated.MySqlLexer;
import io.debezium.ddl.parser.mysql.generated.MySqlParser;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/**
 * Shows the grammar a statement's outline, and maps its tree back to the real tokens. Strings, quoted names and
 * expressions become placeholders, so the SQL mode is of no concern to the grammar and its time stays linear. Words
 * that only some servers know are replaced by ones that it takes in the same places.
 */
final class GrammarInput {
    /** The newest syntax is a superset of what table definitions need. */
    private static final int GRAMMAR_VERSION = 90000;

    private static final String INTRODUCER = "_utf8mb4";
    private static final Pattern PLAIN_WORD = Pattern.compile("[A-Za-z]\\w*");
    private static final Set<String> BEFORE_EXPRESSION = Set.of("AS", "CHECK", "DEFAULT", "(", ",");

    /** BIT is both a type that may take a length and a valid name. */
    private static final Map<String, String> STAND_INS =
            Map.of("UUID", "BIT", "INET4", "BIT", "INET6", "BIT", "VECTOR", "BIT");

    /** Names on some servers, which the grammar reserves although table definitions have no use for them. */
    private static final Pattern NAME_ON_SOME_SERVERS = Pattern.compile(
            "URL|RANK|DENSE_RANK|PERCENT_RANK|CUME_DIST|NTILE|ROW_NUMBER|(FIRST|LAST|NTH)_VALUE|LEAD|LAG|OVER|WINDOW"
                    + "|ROWS?|GROUPS|GROUPING|CUBE|SYSTEM|FUNCTION|MEMBER|ARRAY|EMPTY|OF|LATERAL|RECURSIVE|EXCEPT"
                    + "|INTERSECT|JSON_TABLE|MANUAL|PARALLEL|QUALIFY|TABLESAMPLE|DATABASE|SCHEMA|OPTION|GET|AUTO|ONLINE");

    private static final Set<String> NAME_OR_KEYWORD = Set.of("GENERATED", "STORED", "VIRTUAL");

    private final List<Token> tokens;
    private final StringBuilder outline;
    private final NavigableMap<Integer, List<Token>> originals = new TreeMap<>();
    private final NavigableSet<Integer> conditions = new TreeSet<>();

    GrammarInput(String heading, List<Token> tokens) {
        this.tokens = tokens;
        this.outline = new StringBuilder(heading);
        int at = 0;
        while (at < tokens.size()) {
            outline.append(' ');
            at = append(at);
        }
    }

    MySqlParser.SimpleStatementContext parse() {
        MySqlLexer lexer = new MySqlLexer(CharStreams.fromString(outline.toString()));
        lexer.serverVersion = GRAMMAR_VERSION;
        lexer.sqlModes = EnumSet.noneOf(SqlMode.class);
        lexer.charSets = Set.of(INTRODUCER);
        lexer.removeErrorListeners();
        MySqlParser parser = new MySqlParser(new CommonTokenStream(lexer));
        parser.serverVersion = GRAMMAR_VERSION;
        parser.sqlModes = lexer.sqlModes;
        parser.getInterpreter().setPredictionMode(PredictionMode.SLL);
        parser.removeErrorListeners();
        parser.setErrorHandler(new BailErrorStrategy());
        try {
            MySqlParser.SimpleStatementContext tree = parser.simpleStatement();
            if (parser.getCurrentToken().getType() == MySqlParser.EOF) {
                return tree;
            }
        } catch (ParseCancellationException e) {
            throw NotInPlaceException.unknownSyntax();
        }
        throw NotInPlaceException.unknownSyntax();
    }

    /** The real tokens behind a part of the tree. */
    List<Token> tokens(ParserRuleContext part) {
        int from = Objects.requireNonNull(originals.floorKey(part.getStart().getStartIndex()));
        return originals.subMap(from, true, part.getStop().getStopIndex(), true).values().stream()
                .flatMap(List::stream)
                .toList();
    }

    /** The name or string with which a part ends. */
    String value(ParserRuleContext part) {
        List<Token> found = tokens(part);
        return found.get(found.size() - 1).value();
    }

    /** Whether MariaDB's IF EXISTS or IF NOT EXISTS stood in this part. */
    boolean isConditional(ParserRuleContext part) {
        return !conditions
                .subSet(part.getStart().getStartIndex(), part.getStop().getStopIndex())
                .isEmpty();
    }

    private int append(int at) {
        Token token = tokens.get(at);
        if (token.is("IF")) {
            conditions.add(outline.length());
            return at + (is(at + 1, "NOT") ? 3 : 2);
        }
        boolean call = token.kind() == Kind.WORD && is(at - 1, "DEFAULT") && is(at + 1, "(");
        boolean expression = (call && !token.isAny(Literal.NOW_WORDS))
                || (token.is("(") && at > 0 && tokens.get(at - 1).isAny(BEFORE_EXPRESSION));
        int end = expression ? endOfParentheses(call ? at + 1 : at) : at + 1;
        originals.put(outline.length(), tokens.subList(at, end));
        outline.append(expression ? "(0)" : standIn(at));
        return end;
    }

    private String standIn(int at) {
        Token token = tokens.get(at);
        return switch (token.kind()) {
            case STRING -> "''";
            case BYTES -> "0x00";
            case NUMBER, SYMBOL, END -> token.value();
            case QUOTED_NAME -> "`n`";
            case WORD -> {
                Kind next = at + 1 < tokens.size() ? tokens.get(at + 1).kind() : Kind.END;
                if (token.value().startsWith("_") && (next == Kind.STRING || next == Kind.BYTES)) {
                    yield INTRODUCER;
                }
                if (token.is("PERSISTENT") && is(at - 1, ")")) {
                    yield "STORED";
                }
                boolean name = (token.isAny(NAME_OR_KEYWORD) && !is(at - 1, ")") && !is(at + 1, "ALWAYS"))
                        || is(at - 1, ".")
                        || is(at + 1, ".")
                        || !PLAIN_WORD.matcher(token.value()).matches()
                        || NAME_ON_SOME_SERVERS.matcher(token.keyword()).matches();
                yield name ? "`n`" : STAND_INS.getOrDefault(token.keyword(), token.value());
            }
        };
    }

    private int endOfParentheses(int opening) {
        int at = opening;
        int depth = 0;
        do {
            depth += tokens.get(at++).nesting();
        } while (depth > 0 && at < tokens.size());
        return at;
    }

    private boolean is(int at, String keyword) {
        return at >= 0 && at < tokens.size() && tokens.get(at).is(keyword);
    }
}
