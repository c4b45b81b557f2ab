package dev.sideduck.proxy;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.conditions.ArchConditions;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

class ModuleArrowsTest {
    private static final String PROTOCOL = "dev.sideduck.protocol..";
    private static final String REPLICATOR = "dev.sideduck.replicator..";
    private static final String PROXY = "dev.sideduck.proxy..";
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages(
                    "dev.sideduck.mysql", "dev.sideduck.protocol", "dev.sideduck.replicator", "dev.sideduck.proxy");

    private static void knowsNothingOf(String module, String... others) {
        noClasses()
                .that()
                .resideInAPackage(module)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(others)
                .check(PRODUCT);
    }

    @Test
    void theProtocolKnowsNothingOfDuckDbOrReplication() {
        knowsNothingOf(PROTOCOL, PROXY, REPLICATOR, "org.duckdb..", "org.apache.arrow..");
    }

    @Test
    void theReplicatorKnowsNothingOfNettyOrClients() {
        knowsNothingOf(REPLICATOR, PROXY, PROTOCOL, "io.netty..");
    }

    @Test
    void theProxyKnowsNothingOfBinlogFormatsOrTheStore() {
        knowsNothingOf(
                PROXY,
                "dev.sideduck.replicator.binlog..",
                "dev.sideduck.replicator.rows..",
                "dev.sideduck.replicator.store..");
    }

    @Test
    void onlyOnePackageKnowsPrometheus() {
        noClasses()
                .that()
                .resideOutsideOfPackage("dev.sideduck.proxy.metrics")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("io.prometheus..")
                .check(PRODUCT);
    }

    @Test
    void everyPackageIsNullMarked() {
        classes()
                .should(ArchConditions.be(DescribedPredicate.describe(
                        "in a null-marked package", type -> type.getPackage().isAnnotatedWith(NullMarked.class))))
                .check(PRODUCT);
    }
}
