package dev.sideduck.proxy;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.lang.conditions.ArchConditions;
import java.util.List;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

class ModuleArrowsTest {
    private static final String PROTOCOL = "dev.sideduck.protocol..";
    private static final String REPLICATOR = "dev.sideduck.replicator..";
    private static final String PROXY = "dev.sideduck.proxy..";
    private static final String DUCKDB = "org.duckdb..";
    private static final String NETTY = "io.netty..";
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages(
                    "dev.sideduck.mysql", "dev.sideduck.protocol", "dev.sideduck.replicator", "dev.sideduck.proxy");

    private static String replicator(String part) {
        return "dev.sideduck.replicator." + part + "..";
    }

    private static String proxy(String part) {
        return "dev.sideduck.proxy." + part + "..";
    }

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
        knowsNothingOf(PROTOCOL, PROXY, REPLICATOR, DUCKDB, "org.apache.arrow..");
    }

    @Test
    void theReplicatorKnowsNothingOfNettyOrClients() {
        knowsNothingOf(REPLICATOR, PROXY, PROTOCOL, NETTY);
    }

    @Test
    void theProxyKnowsNothingOfBinlogFormatsOrTheStore() {
        knowsNothingOf(PROXY, replicator("binlog"), replicator("rows"), replicator("store"));
    }

    @Test
    void theLanguageKnowsNothingOfInputOutputOrDuckDb() {
        knowsNothingOf(
                "dev.sideduck.mysql..",
                PROTOCOL,
                REPLICATOR,
                PROXY,
                DUCKDB,
                NETTY,
                "java.sql..",
                "java.net..",
                "java.nio.file..");
    }

    @Test
    void theSourceKnowsNothingOfDuckDb() {
        for (String part : List.of("source", "binlog", "inspect", "ddl")) {
            knowsNothingOf(replicator(part), DUCKDB, replicator("store"));
        }
    }

    @Test
    void tableStatesKnowNothingOfInputOutputOrThreads() {
        knowsNothingOf(
                replicator("tables"),
                DUCKDB,
                replicator("store"),
                replicator("source"),
                "java.sql..",
                "java.io..",
                "java.nio.file..");
        noClasses()
                .that()
                .resideInAPackage(replicator("tables"))
                .should()
                .dependOnClassesThat()
                .areAssignableTo(Thread.class)
                .check(PRODUCT);
    }

    @Test
    void thePipelineAndSnapshotsWriteNoTables() {
        knowsNothingOf(replicator("pipeline"), DUCKDB, replicator("rows"));
        knowsNothingOf(replicator("view"), replicator("rows"), replicator("binlog"));
    }

    @Test
    void translationKnowsNothingOfSessionsOrNetty() {
        knowsNothingOf(proxy("sql"), NETTY, PROTOCOL, proxy("session"), proxy("engine"), proxy("query"));
    }

    @Test
    void theEngineKnowsNothingOfNetty() {
        for (String part : List.of("engine", "session", "query", "metadata", "statement")) {
            knowsNothingOf(proxy(part), NETTY);
        }
    }

    @Test
    void thePortsKnowNothingOfDuckDb() {
        for (String part : List.of("mysql", "http", "metrics", "cli")) {
            knowsNothingOf(proxy(part), DUCKDB);
        }
    }

    @Test
    void packagesFormNoCycle() {
        slices().matching("dev.sideduck.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @Test
    void noClassNameMeansTwoThings() {
        assertThat(PRODUCT.stream()
                        .filter(JavaClass::isTopLevelClass)
                        .map(JavaClass::getSimpleName)
                        .filter(name -> !name.equals("package-info")))
                .doesNotHaveDuplicates();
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
