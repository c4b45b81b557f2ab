package dev.sideduck.replicator.compact;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ChurnTest {
    private static final long ROWS = 64_000_000;

    private final Churn churn = new Churn();

    @Test
    void isDueUntilTheTableIsFoundInOrder() {
        assertThat(churn.isDueAt(ROWS)).isTrue();
        assertThat(churn.isDueAt(ROWS)).isTrue();
        churn.foundInOrder();
        assertThat(churn.isDueAt(ROWS + 5_000)).isFalse();
    }

    @Test
    void countsChangesThatLeaveTheSizeAsItWas() {
        assertThat(churn.isDueAt(ROWS)).isTrue();
        churn.foundInOrder();
        assertThat(churn.isDueAt(ROWS + 300_000)).isFalse();
        assertThat(churn.isDueAt(ROWS)).isFalse();
        assertThat(churn.isDueAt(ROWS + 300_000)).isFalse();
        assertThat(churn.isDueAt(ROWS)).isTrue();
    }
}
