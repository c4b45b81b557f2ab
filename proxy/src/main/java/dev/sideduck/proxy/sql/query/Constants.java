package dev.sideduck.proxy.sql.query;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.proxy.sql.Settings;
import dev.sideduck.proxy.sql.Value;
import dev.sideduck.proxy.sql.expr.Expr;
import dev.sideduck.proxy.sql.expr.Kind;
import dev.sideduck.proxy.sql.expr.Literals;
import dev.sideduck.proxy.sql.expr.Strings;
import dev.sideduck.proxy.sql.expr.TemporalText;
import dev.sideduck.proxy.sql.expr.Term;
import dev.sideduck.proxy.sql.expr.Types;
import dev.sideduck.proxy.sql.function.SessionFunctions;
import dev.sideduck.proxy.sql.function.Volatiles;
import dev.sideduck.proxy.sql.parse.Node;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Translates literals, parameters, system variables and those of stored functions. */
final class Constants {
    private final Settings settings;
    private final List<Value> parameters;
    private final Map<Integer, Expr> locals;
    private final Volatiles volatiles;

    Constants(Settings settings, List<Value> parameters, Map<Integer, Expr> locals, Volatiles volatiles) {
        this.locals = locals;
        this.settings = settings;
        this.parameters = parameters;
        this.volatiles = volatiles;
    }

    Expr bind(Node node) {
        if (node instanceof Node.Literal literal) {
            return literal.charset() == null
                    ? of(literal.value(), settings)
                    : introduced(literal.value(), literal.charset());
        } else if (node instanceof Node.Bits bits) {
            return settings.mariaDb() && bits.hexadecimal() && bits.quoted()
                    ? Literals.bytes(bits.value())
                    : Literals.bits(bits.value(), bits.hexadecimal() || settings.isOlderOrMariaDb());
        } else if (node instanceof Node.Parameter parameter) {
            return parameter(parameters.get(parameter.index()))
                    .withNullable(true)
                    .withTerm(new Term.Placeholder(parameter.index()));
        } else if (node instanceof Node.Local local) {
            return Objects.requireNonNull(locals.get(local.slot()));
        } else if (node instanceof Node.Temporal temporal) {
            return temporal(temporal);
        }
        return systemVariable(((Node.Variable) node).name());
    }

    private Expr parameter(Value value) {
        Expr constant = of(value, settings);
        if (!settings.derivesParameterTypes() || (constant.kind() != Kind.DATETIME && constant.kind() != Kind.TIME)) {
            return constant;
        }
        return constant.withType(constant.kind() == Kind.TIME ? new ColumnType.Time(6) : new ColumnType.DateTime(6));
    }

    static Expr of(Value value, Settings settings) {
        Collation collation = settings.collation();

        Expr constant = Literals.of(value, collation.equals(Collation.BINARY) ? Types.JSON_COLLATION : collation);
        if (constant.kind() == Kind.TEXT && collation.equals(Collation.BINARY)) {
            return Strings.toBytes(constant);
        }
        if (value instanceof Value.Text text
                && !constant.ascii()
                && !collation.charset().equals("utf8mb4")) {
            Strings.checkConvertible(Literals.text(text.value(), Types.JSON_COLLATION), collation);
        }
        return constant;
    }

    /** An introducer names the character set of the bytes that the client sent. */
    private Expr introduced(Value value, String charset) {
        Expr bytes = value instanceof Value.Text text
                ? Strings.toBytes(Literals.text(
                        text.value(),
                        settings.collation().equals(Collation.BINARY) ? Types.JSON_COLLATION : settings.collation()))
                : Literals.of(value, Collation.BINARY);
        if (charset.equals("binary")) {
            return bytes;
        }
        Collation collation = settings.defaultCollation(charset);
        return Literals.text(Strings.decode(bytes, collation), collation);
    }

    private Expr temporal(Node.Temporal literal) {
        if (literal.type().equals("TIME")) {
            return TemporalText.requireTime(literal.text()).asTime();
        }
        TemporalText.Parsed parsed = TemporalText.requireDateTime(literal.text(), settings);
        if (parsed.hasTime() == literal.type().equals("DATE") || parsed.micros() == TemporalText.ZERO) {
            throw QueryException.notSupported("the literal " + literal.type() + " '" + literal.text() + "'");
        }
        return parsed.hasTime() ? parsed.asDateTime() : parsed.asDate();
    }

    private Expr systemVariable(String written) {
        String name = written.replaceFirst("^(global|session|local)\\.", "");
        return SessionFunctions.systemValue(volatiles
                .session()
                .systemVariable(name, written.startsWith("global."))
                .orElseThrow(() ->
                        new QueryException(ErrorCode.UNKNOWN_VARIABLE, "Unknown system variable '" + name + "'")));
    }
}
