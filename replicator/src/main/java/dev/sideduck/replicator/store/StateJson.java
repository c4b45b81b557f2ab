package dev.sideduck.replicator.store;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sideduck.mysql.schema.ColumnDefault;
import dev.sideduck.mysql.schema.ColumnType;
import dev.sideduck.replicator.StoredTable;
import java.io.UncheckedIOException;

/** Records as JSON in the store. Their names and components are thus part of the data directory's format. */
public final class StateJson {
    private static final ObjectMapper MAPPER = new ObjectMapper()
            .setVisibility(PropertyAccessor.IS_GETTER, JsonAutoDetect.Visibility.NONE)
            .addMixIn(StoredTable.class, WholeTable.class)
            .addMixIn(ColumnType.class, Tagged.class)
            .addMixIn(ColumnDefault.class, Tagged.class);

    static {
        registerRecords(ColumnType.class);
        registerRecords(ColumnDefault.class);
    }

    @JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "is")
    private interface Tagged {}

    @JsonIgnoreProperties({"hasView", "visibleRows"})
    private interface WholeTable {}

    private StateJson() {}

    private static void registerRecords(Class<?> type) {
        if (type.isRecord()) {
            MAPPER.registerSubtypes(type);
            return;
        }
        for (Class<?> subtype : type.getPermittedSubclasses()) {
            registerRecords(subtype);
        }
    }

    public static String write(Object value) {
        try {
            return MAPPER.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static <T> T read(String json, Class<T> type) {
        try {
            return MAPPER.readValue(json, type);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
