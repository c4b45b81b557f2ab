package dev.sideduck.replicator.check;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sideduck.replicator.ReplicatorConfig;
import dev.sideduck.replicator.SourceConfig;
import dev.sideduck.replicator.SourceConfig.TlsMode;
import dev.sideduck.testkit.MySqlServer;
import java.nio.file.Path;
import java.util.List;

/** Runs the checks against a loopback port. */
record Checks(Path directory) {
    static SourceConfig source(int port, String user, String database) {
        return new SourceConfig(
                MySqlServer.HOST, port, user, () -> MySqlServer.PASSWORD, database, TlsMode.PREFERRED, null);
    }

    List<Finding> all(SourceConfig source) {
        List<Finding> findings = Preflight.run(new ReplicatorConfig(source, directory, List.of(), 0, 0));
        assertThat(findings.toString()).doesNotContain(MySqlServer.PASSWORD);
        return findings;
    }

    /** Free space is left out, as it depends on the machine. */
    List<Finding> problems(SourceConfig source) {
        return all(source).stream()
                .filter(finding -> finding.status() != Finding.Status.OK
                        && !finding.detail().contains("MiB free"))
                .toList();
    }

    Finding expect(SourceConfig source, Finding.Status status, String name, String remedy) {
        List<Finding> problems = problems(source);
        assertThat(problems).hasSize(1);
        Finding finding = problems.get(0);
        assertThat(finding)
                .extracting(Finding::status, Finding::name)
                .as("%s", finding)
                .containsExactly(status, name);
        assertThat(finding.remedy()).contains(remedy);
        return finding;
    }
}
