package dev.sideduck.proxy.http;

import dev.sideduck.mysql.error.ErrorCode;
import dev.sideduck.mysql.error.QueryException;
import dev.sideduck.protocol.http.Problem;
import io.netty.handler.codec.http.HttpResponseStatus;
import java.util.Map;

/** A query's failure in HTTP's terms. */
final class Problems {
    private Problems() {}

    static Problem of(QueryException failure) {
        ErrorCode code = failure.code();
        HttpResponseStatus status = switch (code.category()) {
            case USER -> HttpResponseStatus.BAD_REQUEST;
            case DENIED -> HttpResponseStatus.FORBIDDEN;
            case TIMEOUT -> HttpResponseStatus.GATEWAY_TIMEOUT;
            case UNAVAILABLE -> HttpResponseStatus.SERVICE_UNAVAILABLE;
            case INTERNAL -> HttpResponseStatus.INTERNAL_SERVER_ERROR;
        };
        Map<String, String> headers =
                code.category() == ErrorCode.Category.UNAVAILABLE ? Map.of("retry-after", "1") : Map.of();
        return new Problem(status, String.valueOf(failure.getMessage()), headers, json -> {
            json.writeStringField("code", StatusJson.word(code));
            json.writeNumberField("errno", code.number());
            json.writeStringField("sqlstate", code.sqlState());
        });
    }
}
