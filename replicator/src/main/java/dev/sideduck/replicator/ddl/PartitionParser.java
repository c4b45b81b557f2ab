package dev.sideduck.replicator.ddl;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.mysql.schema.Partitioning;
import dev.sideduck.mysql.schema.Partitioning.Partition;
import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.mysql.syntax.TokenCursor;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses RANGE and LIST partitions over one expression. Any others, and bounds that are in doubt, give null. */
record PartitionParser(TokenCursor in, LoggedSession session) {
    private static final Set<String> IN_CONSTANTS =
            TokenCursor.words("( ) + - * NULL MAXVALUE TO_DAYS TO_SECONDS YEAR");
    private static final Pattern PLAIN_TEXT = Pattern.compile("[\\w .:-]+");

    /** Reads from after PARTITION BY. */
    @Nullable
    Partitioning scheme() {
        if (!in.at("RANGE") && !in.at("LIST")) {
            return null;
        }
        boolean byList = in.next().is("LIST");
        in.accept("COLUMNS");
        List<List<Token>> expressions = in.parenthesized(() -> in.commaSeparated(in::listElement));
        while (!in.atEnd() && !in.at("(", "PARTITION")) {
            in.skipBalanced();
        }
        Optional<String> expression =
                PortableText.of(expressions.get(0), session).filter(unused -> expressions.size() == 1);
        List<Partition> partitions = partitions();
        return expression.isEmpty() || partitions == null
                ? null
                : new Partitioning(expression.get(), byList, partitions);
    }

    /** Reads a list of partitions with its parentheses. */
    @Nullable
    List<Partition> partitions() {
        try {
            return List.copyOf(in.parenthesized(() -> in.commaSeparated(this::partition)));
        } catch (NotInPlaceException | QueryException | DateTimeException unknown) {
            return null;
        }
    }

    private Partition partition() {
        in.expect("PARTITION");
        String name = in.identifier();
        in.expect("VALUES");
        if (!in.accept("IN")) {
            in.expect("LESS", "THAN");
        }
        List<String> values =
                in.accept("MAXVALUE") ? List.of("MAXVALUE") : in.parenthesized(() -> in.commaSeparated(this::value));
        while (!in.at(",") && !in.at(")")) {
            in.skipBalanced();
        }
        return new Partition(name, List.copyOf(values));
    }

    private String value() {
        if (in.accept("UNIX_TIMESTAMP")) {
            // The session's zone fixed this bound, while the partition's expression does not depend on any zone.
            Literal written = in.parenthesized(() -> Literal.read(in));
            return TemporalConstants.convert(written, new ColumnType.Timestamp(0), session)
                    .filter(unused -> in.at(")") || in.at(","))
                    .map(utc -> Long.toString(
                            LocalDateTime.parse(utc.replace(' ', 'T')).toEpochSecond(ZoneOffset.UTC)))
                    .orElseThrow(NotInPlaceException::unknownSyntax);
        }
        List<Token> tokens = in.listElement();
        return PortableText.of(tokens, session)
                .filter(unused -> tokens.stream().allMatch(PartitionParser::isPlainConstant))
                .map(text -> text.equalsIgnoreCase("MAXVALUE") ? "MAXVALUE" : text)
                .orElseThrow(NotInPlaceException::unknownSyntax);
    }

    private static boolean isPlainConstant(Token token) {
        return token.type() == Token.Type.STRING
                ? PLAIN_TEXT.matcher(token.text()).matches()
                : token.isAny(IN_CONSTANTS)
                        || (token.type() == Token.Type.NUMBER && token.text().matches("\\d+"));
    }
}
