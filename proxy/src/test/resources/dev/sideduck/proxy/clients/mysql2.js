// Node's mysql2: text and prepared results, a pool, a stream and several statements in one text.
const mysql = require('mysql2/promise');
const { account, show } = require('./steps');

const queries = [
  ...['customers', 'orders', 'products', 'reviews', 'spending'].map((table) => [`SELECT * FROM ${table} ORDER BY id`, []]),
  ['SELECT id FROM reviews WHERE title = ? OR photo = ? OR liked = ? ORDER BY id', ['καλο 👍🏽', Buffer.from('89504e47', 'hex'), true]],
  ['SELECT status, COUNT(*) n, SUM(total) total, AVG(discount) discount, MAX(ordered_at) latest FROM orders'
    + ' WHERE ordered_at >= ? AND total > ? GROUP BY status ORDER BY status', [new Date('2024-02-01T10:00:00.250Z'), 99.5]],
  ['SELECT id, total * ? AS gross, ordered_at + INTERVAL ? DAY AS due FROM orders WHERE id IN (?, ?) ORDER BY id', [1.19, 30, 3, 4]],
  ['SELECT id, prefs->"$.tags" tags, JSON_EXTRACT(prefs, ?) lang FROM customers WHERE JSON_CONTAINS(prefs, ?) ORDER BY id', ['$.lang', '{"news": true}']],
  ["SELECT DATE_FORMAT(CONVERT_TZ(written, 'UTC', ?), ?) AS hour FROM reviews WHERE body <=> ? OR stars > ? ORDER BY id", ['Europe/Berlin', '%d %H', null, 2]],
];

async function main() {
  const pool = mysql.createPool({ ...account, connectionLimit: 4 });
  for (const method of ['query', 'execute']) {
    for (const [sql, values] of queries) await show(`${method} ${sql}`, async () => (await pool[method](sql, values))[0]);
  }
  await show('a page', async () => (await pool.execute('SELECT id FROM orders ORDER BY id LIMIT ?, ?', ['5', '3']))[0]);
  await show('nested', async () => (await pool.query({ nestTables: true,
    sql: 'SELECT o.id, c.id, c.city, o.total + 1 FROM orders o JOIN customers c ON c.id = o.customer_id WHERE o.id < 4 ORDER BY o.id' }))[0]);
  await show('at once', () => Promise.all([...Array(12).keys()].map(async (id) =>
    (await pool.execute('SELECT COUNT(*) n FROM orders WHERE customer_id = ?', [id]))[0])));
  await show('an error', () => pool.query('SELECT missing FROM orders').catch((error) => [error.code, error.sqlState]));
  await pool.end();

  const connection = await mysql.createConnection({ ...account, ssl: { rejectUnauthorized: false }, multipleStatements: true,
    dateStrings: true, supportBigNumbers: true, bigNumberStrings: true });
  await show('several', async () => (await connection.query('SELECT MIN(written) a FROM reviews; SELECT COUNT(*) b FROM orders'))[0]);
  await show('a stream', () => connection.connection.query('SELECT id, tip, written FROM reviews ORDER BY id').stream().toArray());
  await show('a change of user', async () => {
    await connection.query('SET @kept = 1');
    await connection.changeUser(account);
    await connection.beginTransaction();
    return (await connection.query('SELECT @kept IS NULL AS cleared, COUNT(*) n FROM reviews'))[0];
  });
  await connection.end();
}

main();
