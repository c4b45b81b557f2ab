package dev.sideduck.proxy.sql.function;

import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.expr.Coercibility;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Literals;
import dev.sideduck.proxy.sql.expr.Strings;
import dev.sideduck.proxy.sql.expr.Types;
import java.util.List;

/** Functions that tell about the connection, or about a value's type. */
public final class SessionFunctions {
    private static final Collation SYSTEM = new Collation("utf8mb3_general_ci");
    private static final int NAME_LENGTH = 64;

    public static final Family FAMILY = new Family(
            "Information",
            List.of(
                    SqlFunction.of("DATABASE, SCHEMA", 0, 0, SessionFunctions::database),
                    SqlFunction.of("USER, SESSION_USER, SYSTEM_USER", 0, 0, call -> fromSession(call, "USER")),
                    SqlFunction.of(
                            "CURRENT_USER, CONNECTION_ID, VERSION, LAST_INSERT_ID, ROW_COUNT, FOUND_ROWS",
                            0,
                            1,
                            call -> fromSession(call, call.name())),
                    SqlFunction.of(
                            "COERCIBILITY",
                            1,
                            1,
                            call -> Literals.integer(call.onMySqlOnly()
                                            .argument(0)
                                            .coercibility()
                                            .compareTo(Coercibility.EXPLICIT))
                                    .withType(Types.bigint(10))),
                    SqlFunction.of(
                            "COLLATION",
                            1,
                            1,
                            call -> systemValue(
                                    Value.of(call.argument(0).collation().name()))),
                    SqlFunction.of(
                            "CHARSET",
                            1,
                            1,
                            call -> systemValue(
                                    Value.of(call.argument(0).collation().charset())))),
            List.of());

    private SessionFunctions() {}

    /** The value of a system variable, or of a function of this family. */
    public static Expr systemValue(Value value) {
        Expr constant = Literals.of(value, SYSTEM).withNullable(true);
        if (value instanceof Value.Int number) {
            return constant.withType(Types.bigint(21, number.unsigned()));
        }
        Expr text = constant.kind() == Kind.NULL ? Strings.toString(constant, SYSTEM) : constant;
        return text.kind() == Kind.TEXT
                ? text.withType(Types.string(Math.max(text.length(), NAME_LENGTH), SYSTEM))
                        .withText(Coercibility.SYSTEM, text.ascii())
                : text;
    }

    private static Expr database(Call call) {
        String database = call.settings().database();
        return systemValue(database == null ? Value.NULL : Value.of(database));
    }

    private static Expr fromSession(Call call, String name) {
        if (call.size() > 0) {
            throw call.refusal("with an argument");
        }
        return systemValue(call.volatiles()
                .session()
                .function(name)
                .orElseThrow(() -> QueryException.notSupported("the function " + name)));
    }
}
