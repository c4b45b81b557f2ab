package dev.sideduck.proxy.mysql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sideduck.testkit.MySqlServer;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.LockModeType;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OneToMany;
import jakarta.persistence.OptimisticLockException;
import jakarta.persistence.Version;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A small application that knows nothing of Sideduck but its port. */
class HibernateTest {
    @Entity(name = "Customer")
    static class Customer {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Long id;

        @Version
        int version;

        String name;

        @OneToMany(mappedBy = "customer", cascade = CascadeType.ALL)
        List<Purchase> purchases = new ArrayList<>();

        void buy(String total) {
            Purchase purchase = new Purchase();
            purchase.customer = this;
            purchase.total = new BigDecimal(total);
            purchase.placed = LocalDate.of(2024, 2, 29);
            purchases.add(purchase);
        }
    }

    @Entity(name = "Purchase")
    static class Purchase {
        @Id
        @GeneratedValue
        Long id;

        @ManyToOne
        Customer customer;

        BigDecimal total;
        LocalDate placed;
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void readsAndWritesUnchanged(boolean serverPrepares) {
        try (SessionFactory shop = open(serverPrepares)) {
            Customer ada = new Customer();
            ada.name = "Adá";
            ada.buy("10.50");
            ada.buy("4.25");
            shop.inTransaction(session -> session.persist(ada));
            shop.inTransaction(session -> {
                Customer locked = session.find(Customer.class, ada.id, LockModeType.PESSIMISTIC_WRITE);
                locked.name = "Adá L.";
                locked.buy("0.25");
            });
            assertThatThrownBy(() -> shop.inTransaction(session -> session.merge(ada)))
                    .isInstanceOf(OptimisticLockException.class);

            String route;
            do {
                route = shop.fromSession(HibernateTest::readOnlyReport);
            } while (route.equals("mysql: own_writes"));
            assertThat(route).isEqualTo("duckdb");

            shop.inTransaction(session -> session.remove(session.find(Customer.class, ada.id)));
            shop.inSession(session -> assertThat(
                            session.createQuery("from Purchase", Purchase.class).list())
                    .isEmpty());
        }
    }

    /** Does what Spring does for a read-only transaction. */
    private static String readOnlyReport(Session session) {
        session.doWork(connection -> connection.setReadOnly(true));
        String route = session.fromTransaction(transaction -> report(session));
        session.doWork(connection -> connection.setReadOnly(false));
        return route;
    }

    /** Returns the route that it took. */
    private static String report(Session session) {
        List<Object[]> totals = session.createQuery(
                        "select c.name, sum(p.total), count(p) from Purchase p join p.customer c"
                                + " where year(p.placed) = :year group by c.name order by c.name",
                        Object[].class)
                .setParameter("year", 2024)
                .setMaxResults(10)
                .list();
        assertThat(totals).containsExactly(new Object[] {"Adá L.", new BigDecimal("15.00"), 3L});
        return session.createNativeQuery("select @@sideduck_last_route", String.class)
                .getSingleResult();
    }

    private static SessionFactory open(boolean serverPrepares) {
        return new Configuration()
                .addAnnotatedClasses(Customer.class, Purchase.class)
                .setJdbcUrl("jdbc:mysql://%s:%d/%s?useServerPrepStmts=%b"
                        .formatted(MySqlServer.HOST, Proxied.PORT, Proxied.DATABASE, serverPrepares))
                .setCredentials("app", Proxied.PASSWORD)
                .setProperty("hibernate.hbm2ddl.auto", "create-drop")
                .setProperty("hibernate.connection.handling_mode", "DELAYED_ACQUISITION_AND_HOLD")
                .buildSessionFactory();
    }
}
