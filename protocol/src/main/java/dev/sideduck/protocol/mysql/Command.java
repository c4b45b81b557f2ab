package dev.sideduck.protocol.mysql;

import io.netty.buffer.ByteBuf;

/**
 * What a client asks once it has logged in. Text is in the client's character set.
 *
 * @see <a href="https://dev.mysql.com/doc/dev/mysql-server/latest/page_protocol_command_phase.html">Command phase</a>
 */
@SuppressWarnings("ArrayRecordComponent")
public sealed interface Command {
    int QUIT = 0x01;
    int INIT_DB = 0x02;
    int QUERY = 0x03;
    int FIELD_LIST = 0x04;
    int STATISTICS = 0x09;
    int PROCESS_KILL = 0x0C;
    int PING = 0x0E;
    int CHANGE_USER = 0x11;
    int STMT_PREPARE = 0x16;
    int STMT_EXECUTE = 0x17;
    int STMT_SEND_LONG_DATA = 0x18;
    int STMT_CLOSE = 0x19;
    int STMT_RESET = 0x1A;
    int SET_OPTION = 0x1B;
    int STMT_FETCH = 0x1C;
    int RESET_CONNECTION = 0x1F;

    /** The commands that have no arguments. */
    enum Simple implements Command {
        QUIT,
        STATISTICS,
        PING,
        RESET_CONNECTION,
        UNKNOWN
    }

    record UseDatabase(byte[] name) implements Command {}

    record Query(byte[] sql) implements Command {}

    record ListFields(byte[] table) implements Command {}

    record Kill(long connectionId) implements Command {}

    record ChangeUser(Login login) implements Command {}

    record AllowMultiStatements(boolean allowed) implements Command {}

    record Prepare(byte[] sql) implements Command {}

    /** The parameters can be read only with the statement's {@link Bindings}. */
    record Execute(int statement, boolean cursor, byte[] parameters) implements Command {}

    record LongData(int statement, int parameter, byte[] data) implements Command {}

    record Fetch(int statement, long rows) implements Command {}

    record ResetStatement(int statement) implements Command {}

    record CloseStatement(int statement) implements Command {}

    /** Reads a command from the client that logged in with {@code login}. */
    static Command read(ByteBuf in, Login login) {
        return switch (in.readUnsignedByte()) {
            case QUIT -> Simple.QUIT;
            case INIT_DB -> new UseDatabase(Wire.readRest(in));
            case QUERY -> new Query(Wire.readRest(in));
            case FIELD_LIST -> new ListFields(Wire.readTerminated(in));
            case STATISTICS -> Simple.STATISTICS;
            case PROCESS_KILL -> new Kill(in.readUnsignedIntLE());
            case PING -> Simple.PING;
            case CHANGE_USER -> new ChangeUser(login.readChange(in));
            case STMT_PREPARE -> new Prepare(Wire.readRest(in));
            case STMT_EXECUTE ->
                new Execute(in.readIntLE(), (in.readByte() & 1) != 0, Wire.readRest(in.skipBytes(Integer.BYTES)));
            case STMT_SEND_LONG_DATA -> new LongData(in.readIntLE(), in.readUnsignedShortLE(), Wire.readRest(in));
            case STMT_CLOSE -> new CloseStatement(in.readIntLE());
            case STMT_RESET -> new ResetStatement(in.readIntLE());
            case SET_OPTION -> new AllowMultiStatements(in.readUnsignedShortLE() == 0);
            case STMT_FETCH -> new Fetch(in.readIntLE(), in.readUnsignedIntLE());
            case RESET_CONNECTION -> Simple.RESET_CONNECTION;
            default -> Simple.UNKNOWN;
        };
    }
}
