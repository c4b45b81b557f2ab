package dev.sideduck.proxy.metadata;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.mysql.schema.Collation;
import dev.sideduck.mysql.schema.TableName;
import dev.sideduck.mysql.schema.View;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CreateViewTest {
    private static final String HEAD = "CREATE ALGORITHM=UNDEFINED SQL SECURITY DEFINER VIEW ";

    private static CreateView view(String select, String... columns) {
        return new CreateView(
                new View(new TableName("shop", "v"), List.of(columns), select, "shop", Collation.BINARY, true));
    }

    @Test
    void leavesOutItsDatabaseOnlyFromInsideIt() {
        String select = "select `shop`.`t`.`имя` AS `имя`,'`shop`.' AS `b` from `shop`.`t`";

        assertThat(view(select, "имя", "b").sql(true))
                .isEqualTo(HEAD + "`v` AS select `t`.`имя` AS `имя`,'`shop`.' AS `b` from `t`");
        assertThat(view(select, "имя", "b").sql(false)).isEqualTo(HEAD + "`shop`.`v` AS " + select);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select `shop`.`a` from `shop`.`t` `shop`",
                "select `shop`.`shop`.`a` from `shop`.`shop`",
                "with `t` as (select 1 AS `a`) select 2 from `shop`.`t`"
            })
    void keepsItsDatabaseWhereTheNameMatters(String select) {
        assertThat(view(select).sql(true)).endsWith(select);
    }

    @Test
    void listsColumnsThatTheSelectNamesOtherwise() {
        assertThat(view("select 1 AS `b`,2 AS `a`", "a", "b").sql(true)).startsWith(HEAD + "`v` (`a`,`b`) AS ");
    }
}
