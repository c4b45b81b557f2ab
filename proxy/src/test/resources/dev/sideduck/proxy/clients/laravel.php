<?php
// Laravel's query builder and schema inspection. It binds every value in a native prepared statement.

use Illuminate\Database\Capsule\Manager;

require 'Illuminate/Database/autoload.php';

[, $port, $database, $username, $password] = $argv;
$manager = new Manager();
$manager->addConnection(compact('port', 'database', 'username', 'password') + ['driver' => 'mysql', 'host' => '127.0.0.1',
    'charset' => 'utf8mb4', 'collation' => 'utf8mb4_unicode_ci', 'strict' => true, 'timezone' => '+02:00']);
$db = $manager->getConnection();

function show(string $name, callable $step): void
{
    echo "\n# $name\n";
    try {
        echo json_encode($step(), JSON_UNESCAPED_UNICODE | JSON_INVALID_UTF8_SUBSTITUTE), "\n";
    } catch (PDOException $error) {
        echo 'ERROR ', $error->getMessage(), "\n";
    }
}

foreach ([
    ['orders', 'whereDate', 'ordered_at', '>=', '2024-03-01'], ['orders', 'whereTime', 'ordered_at', '<', '09:30'],
    ['orders', 'whereMonth', 'updated_at', 2], ['orders', 'whereDay', 'due_date', 5], ['orders', 'whereYear', 'due_date', '2024'],
    ['orders', 'whereBetween', 'total', ['99.5', 500.25]], ['orders', 'whereIn', 'status', ['PAID', 'new']],
    ['orders', 'whereRowValues', ['customer_id', 'id'], '>', [9, 20]], ['orders', 'where', 'id', '&', 4],
    ['customers', 'where', 'prefs->lang', 'pt'], ['customers', 'where', 'prefs->news', true],
    ['customers', 'where', 'prefs->score', '>', 8], ['customers', 'whereNull', 'prefs->score'],
    ['customers', 'whereJsonContains', 'prefs->tags', 'vip'], ['customers', 'whereJsonLength', 'prefs->tags', '>', 1],
    ['customers', 'whereJsonContainsKey', 'prefs->address->floor'], ['customers', 'where', 'city', 'like', '%mun%'],
    ['reviews', 'where', 'title', 'like binary', 'καλο%'], ['reviews', 'where', 'title', 'regexp', '^[а-я]'],
    ['reviews', 'where', 'liked', true], ['reviews', 'where', 'written', '<', new DateTime('2024-03-31 01:00')],
] as $call) {
    [$table, $method] = $call;
    show(json_encode($call), fn () => $db->table($table)->$method(...array_slice($call, 2))->orderBy('id')->pluck('id'));
}

$orders = fn () => $db->table('orders');
show('rows', fn () => $db->table('reviews')->orderBy('id')->get());
show('aggregates', fn () => [$orders()->sum('total'), $orders()->avg('discount'), $orders()->max('updated_at'), $orders()->exists()]);
show('pages', fn () => [$orders()->select('customer_id')->groupBy('customer_id')->getCountForPagination(),
    $orders()->latest('ordered_at')->orderBy('id')->forPage(3, 7)->pluck('id')]);
show('joinSub', fn () => $db->table('customers')->joinSub($orders()->selectRaw('customer_id, SUM(total) * ? AS gross', [1.19])
    ->groupBy('customer_id')->having('gross', '>', 1000), 'o', 'o.customer_id', 'id')->orderBy('id')->get(['id', 'gross']));
show('union', fn () => $orders()->select('id')->where('total', '>', 900)->union($db->table('reviews')->select('id'))->count());
show('transaction', fn () => $db->transaction(fn () => $db->transaction(fn () => $orders()->count())));
$schema = $db->getSchemaBuilder();
show('tables', fn () => [$schema->hasTable('orders'), $schema->hasTable('missing'), array_column($schema->getViews(), 'name')]);
foreach (['getColumns', 'getIndexes', 'getForeignKeys'] as $method) {
    show($method, fn () => $schema->$method('reviews'));
}
