package dev.sideduck.proxy.replay;

import dev.sideduck.mysql.schema.SourceServer;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.syntax.Token;
import dev.sideduck.mysql.syntax.TokenCursor;
import dev.sideduck.mysql.syntax.Tokens;
import dev.sideduck.proxy.sql.parse.Outline;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Decides from its tokens whether a statement may be run again. What is not known to be harmless is not. */
final class Screening {
    private static final Set<String> EFFECTS = TokenCursor.words("""
            SLEEP BENCHMARK GET_LOCK RELEASE_LOCK RELEASE_ALL_LOCKS LOAD_FILE NEXTVAL SETVAL MASTER_POS_WAIT \
            SOURCE_POS_WAIT MASTER_GTID_WAIT WAIT_FOR_EXECUTED_GTID_SET""");

    private static final Set<String> OF_THE_SESSION = TokenCursor.words("""
            LAST_INSERT_ID FOUND_ROWS ROW_COUNT CONNECTION_ID USER CURRENT_USER SESSION_USER SYSTEM_USER CURRENT_ROLE \
            LASTVAL IS_FREE_LOCK IS_USED_LOCK""");

    /** The keywords, types and built-in functions that may stand before a parenthesis, and that change nothing. */
    private static final Set<String> HARMLESS = TokenCursor.words("""
            SELECT DISTINCT FROM JOIN STRAIGHT_JOIN LATERAL ON USING WHERE HAVING BY AS AND OR XOR NOT IN EXISTS ANY \
            SOME ALL BETWEEN LIKE REGEXP RLIKE DIV CASE WHEN THEN ELSE UNION EXCEPT INTERSECT OVER PARTITION INDEX KEY \
            VALUES ROW ROLLUP MATCH AGAINST OF COLUMNS INTERVAL BINARY CHAR VARCHAR DECIMAL DATETIME FLOAT DOUBLE INT \
            AVG BIT_AND BIT_OR BIT_XOR COUNT GROUP_CONCAT GROUPING MAX MIN STD STDDEV STDDEV_POP STDDEV_SAMP SUM \
            VAR_POP VAR_SAMP VARIANCE ANY_VALUE CUME_DIST DENSE_RANK FIRST_VALUE LAG LAST_VALUE LEAD NTH_VALUE NTILE \
            PERCENT_RANK RANK ROW_NUMBER CAST CONVERT COALESCE GREATEST LEAST IF IFNULL ISNULL NULLIF DEFAULT \
            ABS ACOS ASIN ATAN ATAN2 CEIL CEILING CONV COS COT CRC32 DEGREES EXP FLOOR LN LOG LOG10 LOG2 MOD PI POW \
            POWER RADIANS RAND ROUND SIGN SIN SQRT TAN TRUNCATE BIT_COUNT \
            ASCII BIN BIT_LENGTH CHAR_LENGTH CHARACTER_LENGTH CHARSET COLLATION CONCAT CONCAT_WS ELT EXPORT_SET FIELD \
            FIND_IN_SET FORMAT FROM_BASE64 HEX INSERT INSTR LCASE LEFT LENGTH LOCATE LOWER LPAD LTRIM MAKE_SET MID OCT \
            OCTET_LENGTH ORD POSITION QUOTE REPEAT REPLACE REVERSE RIGHT RPAD RTRIM SOUNDEX SPACE STRCMP SUBSTR \
            SUBSTRING SUBSTRING_INDEX TO_BASE64 TRIM UCASE UNHEX UPPER WEIGHT_STRING REGEXP_INSTR REGEXP_LIKE \
            REGEXP_REPLACE REGEXP_SUBSTR MD5 SHA SHA1 SHA2 AES_DECRYPT AES_ENCRYPT COMPRESS UNCOMPRESS UUID \
            UUID_TO_BIN BIN_TO_UUID INET_ATON INET_NTOA INET6_ATON INET6_NTOA EXTRACTVALUE DATABASE SCHEMA VERSION \
            ADDDATE ADDTIME CONVERT_TZ CURDATE CURRENT_DATE CURRENT_TIME CURRENT_TIMESTAMP CURTIME DATE DATE_ADD \
            DATE_FORMAT DATE_SUB DATEDIFF DAY DAYNAME DAYOFMONTH DAYOFWEEK DAYOFYEAR EXTRACT FROM_DAYS FROM_UNIXTIME \
            GET_FORMAT HOUR LAST_DAY MAKEDATE MAKETIME MICROSECOND MINUTE MONTH MONTHNAME NOW PERIOD_ADD PERIOD_DIFF \
            QUARTER SEC_TO_TIME SECOND STR_TO_DATE SUBDATE SUBTIME SYSDATE TIME TIME_FORMAT TIME_TO_SEC TIMEDIFF \
            TIMESTAMP TIMESTAMPADD TIMESTAMPDIFF TO_DAYS TO_SECONDS UNIX_TIMESTAMP UTC_DATE UTC_TIME UTC_TIMESTAMP \
            WEEK WEEKDAY WEEKOFYEAR YEAR YEARWEEK \
            JSON_ARRAY JSON_ARRAYAGG JSON_CONTAINS JSON_CONTAINS_PATH JSON_DEPTH JSON_EXTRACT JSON_INSERT JSON_KEYS \
            JSON_LENGTH JSON_MERGE_PATCH JSON_MERGE_PRESERVE JSON_OBJECT JSON_OBJECTAGG JSON_OVERLAPS JSON_PRETTY \
            JSON_QUOTE JSON_REMOVE JSON_REPLACE JSON_SEARCH JSON_SET JSON_TABLE JSON_TYPE JSON_UNQUOTE JSON_VALID \
            JSON_VALUE POINT ST_ASTEXT ST_ASGEOJSON ST_CONTAINS ST_DISTANCE ST_DISTANCE_SPHERE ST_GEOMFROMTEXT \
            ST_INTERSECTS ST_WITHIN ST_X ST_Y""");

    private Screening() {}

    /** Why a statement is run on neither server; null if the sidecar may be asked. */
    static @Nullable String obstacle(Tokens statement, Sample sample) {
        List<Token> tokens = statement.list();
        String kind = switch (Outline.kind(tokens)) {
            case WRITE -> "a write";
            case LOCKING_READ -> "a locking read";
            case OTHER -> "not a query";
            case READ -> null;
        };
        if (kind != null) {
            return kind;
        } else if (!sample.whole()) {
            return "its text was cut short, or is not UTF-8";
        } else if (sample.database() != null && isSystem(sample.database())) {
            return "a query about the server";
        }
        for (int i = 0; i < tokens.size(); i++) {
            String found = obstacleAt(tokens, i);
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    private static @Nullable String obstacleAt(List<Token> tokens, int index) {
        Token token = tokens.get(index);
        String next = index + 1 < tokens.size() ? tokens.get(index + 1).keyword() : "";
        if (token.is(";")) {
            return "several statements in one text";
        } else if (token.type() == Token.Type.PARAMETER) {
            return "the values of its parameters were not logged";
        } else if ((next.equals("(") && token.isAny(EFFECTS)) || token.is("NEXTVAL")) {
            return token.keyword() + " has effects";
        } else if (token.is("NEXT") && next.equals("VALUE")) {
            return "NEXT VALUE has effects";
        } else if (token.type() == Token.Type.USER_VARIABLE
                || token.type() == Token.Type.SYSTEM_VARIABLE
                || token.is("CURRENT_USER")
                || (next.equals("(") && token.isAny(OF_THE_SESSION))) {
            return "it depends on its connection";
        }
        return token.isName() && next.equals(".") && isSystem(token.text()) ? "a query about the server" : null;
    }

    private static boolean isSystem(String database) {
        return SourceServer.isSystemDatabase(database.toLowerCase(Locale.ROOT));
    }

    /**
     * Whether a query may call a stored or a loadable function, itself or through a view. MySQL gets such a query only
     * after the sidecar has answered it, which shows that it only reads.
     *
     * @param views in lower case
     */
    static boolean mayCallUnknownCode(Tokens statement, @Nullable String database, Set<TableName> views) {
        List<Token> tokens = statement.list();
        for (int i = 1; i + 1 < tokens.size(); i++) {
            Token token = tokens.get(i);
            if (token.isName()
                    && tokens.get(i + 1).is("(")
                    && (tokens.get(i - 1).is(".") || !token.isAny(HARMLESS))) {
                return true;
            }
        }
        return Outline.possibleTables(tokens, database).stream()
                .anyMatch(name -> views.contains(new TableName(
                        name.database().toLowerCase(Locale.ROOT), name.table().toLowerCase(Locale.ROOT))));
    }
}
