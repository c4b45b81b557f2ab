package dev.sideduck.replicator.source;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.mysql.schema.TableName;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ReplicationFilterTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Do_DB             | crm,shop         | true
            Do_DB             | crm              | false
            Ignore_DB         | shop             | false
            Ignore_Table      | mysql.plugin     | true
            Ignore_Table      | shop.orders      | false
            Do_Table          | shop.items       | false
            Wild_Do_Table     | sh_p.%           | true
            Wild_Ignore_Table | %.ord%           | false
            Ignore_Server_Ids | 7                | false
            Rewrite_DB        | (store,shop)     | true
            """)
    void tellsWhetherATableIsApplied(String rule, String list, boolean passes) {
        assertThat(ReplicationFilter.of(Map.of("Replicate_" + rule, list)).passes(new TableName("shop", "orders")))
                .isEqualTo(passes);
    }
}
