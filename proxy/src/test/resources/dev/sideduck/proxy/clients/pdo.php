<?php
// PHP's PDO, with emulated and native prepared statements.

[, $port, $database, $user, $password] = $argv;

$queries = [
    'SELECT * FROM customers ORDER BY id' => [],
    'SELECT * FROM orders ORDER BY id' => [],
    'SELECT * FROM products ORDER BY id' => [],
    'SELECT * FROM reviews ORDER BY id' => [],
    'SELECT id FROM reviews WHERE title = :title OR tip = :tip OR photo = :photo ORDER BY id' =>
        ['title' => 'ممتاز', 'tip' => '123456789012345678.000000000001', 'photo' => "\x89PNG"],
    'SELECT YEAR(ordered_at) y, SUM(total * ?) gross, AVG(total) mean FROM orders WHERE DATE(ordered_at) >= ? AND id > ?
        GROUP BY y HAVING COUNT(*) > ? ORDER BY y' => ['1.19', '2024-01-15', 3, 1],
    "SELECT id, prefs->>'$.lang' lang FROM customers WHERE city LIKE ? OR JSON_EXTRACT(prefs, '$.score') > ? ORDER BY id" =>
        ['%MÜN%', 8],
    'SELECT id FROM orders WHERE FIND_IN_SET(status, ?) AND due_date < DATE_SUB(?, INTERVAL ? MONTH) ORDER BY id' =>
        ['new,paid', '2024-06-30', 3],
    'SELECT SQL_CALC_FOUND_ROWS id FROM orders WHERE total > ? ORDER BY total DESC, id LIMIT 2, 3' => [100],
    'SELECT FOUND_ROWS()' => [],
    'SHOW FULL COLUMNS FROM reviews' => [],
];

foreach (['emulated' => true, 'native' => false] as $mode => $emulated) {
    $pdo = new PDO("mysql:host=127.0.0.1;port=$port;dbname=$database;charset=utf8mb4", $user, $password, [
        PDO::ATTR_EMULATE_PREPARES => $emulated,
        PDO::MYSQL_ATTR_USE_BUFFERED_QUERY => $emulated,
        PDO::MYSQL_ATTR_INIT_COMMAND => "SET NAMES 'utf8mb4' COLLATE 'utf8mb4_unicode_ci', time_zone = 'Asia/Kolkata'",
    ]);
    $pdo->beginTransaction();
    foreach ($queries as $sql => $values) {
        echo "\n# $mode $sql\n";
        try {
            $statement = $pdo->prepare($sql);
            $statement->execute($values);
            foreach ($statement->fetchAll(PDO::FETCH_ASSOC) as $row) {
                // The account's privileges are the source's business.
                unset($row['Privileges']);
                echo serialize($row), "\n";
            }
        } catch (PDOException $error) {
            echo 'ERROR ', $error->getMessage(), "\n";
        }
    }
    $pdo->commit();
}
