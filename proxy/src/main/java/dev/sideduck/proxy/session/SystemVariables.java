package dev.sideduck.proxy.session;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.proxy.sql.Value;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** One session's system variables, by lower-case name. Values are as SHOW VARIABLES has them. */
public final class SystemVariables {
    public static final String ISOLATION = "transaction_isolation";
    public static final String READ_ONLY = "transaction_read_only";

    private static final Map<String, String> OLD_NAMES = Map.of(ISOLATION, "tx_isolation", READ_ONLY, "tx_read_only");
    private static final Pattern INTEGER = Pattern.compile("-?\\d{1,20}");
    private static final Pattern FRACTION = Pattern.compile("\\d+\\.\\d+");

    /** Enumerations, whose ON and OFF read as words and not as 1 and 0. */
    private static final Set<String> WORDS = Set.of(
            "delay_key_write",
            "enforce_gtid_consistency",
            "event_scheduler",
            "gtid_mode",
            "query_cache_type",
            "session_track_gtids",
            "session_track_transaction_info");

    private final Globals globals;
    private final Map<String, String> changed = new LinkedHashMap<>();
    private final Map<String, Value> reported = new HashMap<>();
    private long version;

    SystemVariables(Globals globals) {
        this.globals = globals;
    }

    public Globals globals() {
        return globals;
    }

    long version() {
        return version;
    }

    /** The session's own values, in the order in which they were set. */
    public Map<String, String> changed() {
        return new LinkedHashMap<>(changed);
    }

    /** Goes back to what {@link #changed} returned. */
    public void restore(Map<String, String> earlier) {
        changed.clear();
        changed.putAll(earlier);
        version++;
    }

    public Optional<String> find(String name, boolean global) {
        String own = global ? null : changed.get(name);
        return own != null ? Optional.of(own) : globals.find(name);
    }

    /** Empty for a variable that the source does not have. A transaction's variables go by either of their names. */
    public String text(String name) {
        return find(name, false)
                .or(() -> find(OLD_NAMES.getOrDefault(name, name), false))
                .orElse("");
    }

    public boolean isOn(String name) {
        return text(name).equals("ON");
    }

    /** Sets one of the variables that tell about the last answer. */
    public void report(String name, Value value) {
        reported.put(name, value);
    }

    Optional<Value> value(String name, boolean global) {
        if (name.startsWith("sideduck_last_")) {
            return globals.find(name).map(unused -> reported.getOrDefault(name, Value.NULL));
        }
        return find(name, global).map(text -> typed(name, text));
    }

    /** The value that {@code @@name} has for this text. */
    public static Value typed(String name, String text) {
        if (name.equals("character_set_results") && text.isEmpty()) {
            return Value.NULL;
        } else if ((text.equals("ON") || text.equals("OFF")) && !WORDS.contains(name)) {
            return Value.of(text.equals("ON") ? 1 : 0);
        } else if (INTEGER.matcher(text).matches()) {
            return new Value.Int(new BigInteger(text), !text.startsWith("-"));
        }
        return FRACTION.matcher(text).matches() && !name.contains("version")
                ? new Value.Real(Double.parseDouble(text))
                : Value.of(text);
    }

    public void setDefault(String name) {
        set(name, typed(name, known(name, true)));
    }

    /** Honours the new value or refuses it. */
    public void set(String name, Value value) {
        String present = known(name, false);
        VariableRules rules = new VariableRules(globals.source());
        String text = rules.check(name, value, present);
        switch (name) {
            case "character_set_connection" -> connectionCollation(rules.defaultCollation(text));
            case "collation_connection" -> connectionCollation(new Collation(text));
            default -> put(name, text);
        }
        OLD_NAMES.forEach((current, old) -> {
            if ((name.equals(current) || name.equals(old))) {
                String twin = name.equals(old) ? current : old;
                globals.find(twin).ifPresent(unused -> put(twin, text));
            }
        });
    }

    /** Does what SET NAMES does. */
    public void setNames(Collation collation) {
        set("character_set_client", Value.of(collation.charset()));
        set("character_set_results", Value.of(collation.charset()));
        set("collation_connection", Value.of(collation.name()));
    }

    /** Adds the mode that a client can ask for at log-in. */
    public void ignoreSpace() {
        try {
            set("sql_mode", Value.of(text("sql_mode") + ",IGNORE_SPACE"));
        } catch (QueryException unhonouredDefault) {
            put("sql_mode", text("sql_mode") + ",IGNORE_SPACE");
        }
    }

    public Collation defaultCollation(String charset) {
        return new VariableRules(globals.source()).defaultCollation(charset);
    }

    /** The name by which the source knows {@link #ISOLATION} or {@link #READ_ONLY}. */
    public String sourceName(String name) {
        return globals.find(name).isPresent() ? name : OLD_NAMES.getOrDefault(name, name);
    }

    private void connectionCollation(Collation collation) {
        put("character_set_connection", collation.charset());
        put("collation_connection", collation.name());
    }

    private void put(String name, String text) {
        changed.remove(name);
        changed.put(name, text);
        version++;
    }

    private String known(String name, boolean global) {
        return find(name, global).orElseThrow(() -> unknown(name));
    }

    public static QueryException unknown(String name) {
        return new QueryException(ErrorCode.UNKNOWN_VARIABLE, "Unknown system variable '" + name + "'");
    }
}
