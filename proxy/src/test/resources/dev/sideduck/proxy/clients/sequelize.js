// Sequelize's queries and its description of tables.
const { DataTypes, Op, Sequelize, col, fn, where } = require('sequelize');
const { account, show } = require('./steps');

const sequelize = new Sequelize(account.database, account.user, account.password, { dialect: 'mysql', host: account.host,
  port: account.port, timezone: '+05:30', logging: false, define: { timestamps: false, underscored: true } });
const Customer = sequelize.define('customer', { city: DataTypes.STRING, prefs: DataTypes.JSON, birthDate: DataTypes.DATEONLY });
const Order = sequelize.define('order', { status: DataTypes.STRING, total: DataTypes.DECIMAL, updatedAt: DataTypes.DATE });
Customer.hasMany(Order);

const plain = async (rows) => (await rows).map((row) => row.toJSON());

async function main() {
  for (const condition of [{ city: { [Op.substring]: 'mün' } }, { city: { [Op.regexp]: '^P' } }, { 'prefs.lang': 'pt' },
    { prefs: { address: { floor: { [Op.gte]: 3 } } } }, { prefs: { news: true } },
    { birthDate: { [Op.between]: [new Date(0), new Date('1990-01-01')] } }]) {
    await show('a condition', () => plain(Customer.findAll({ where: condition, order: ['id'] })));
  }
  await show('a page with children', async () => {
    const { count, rows } = await Customer.findAndCountAll({ include: { model: Order, where: { status: 'paid' } },
      distinct: true, limit: 3, offset: 1, order: ['id', [Order, 'id']] });
    return [count, ...await plain(rows)];
  });
  await show('separately', () => plain(Customer.findAll({ include: { model: Order, limit: 2, order: ['id'] }, order: ['id'] })));
  await show('groups', () => Order.findAll({ attributes: [[fn('DATE', col('updated_at')), 'day'], [fn('SUM', col('total')), 'sum']],
    group: ['day'], having: where(fn('COUNT', col('id')), Op.gt, 1), order: [col('day')], raw: true }));
  await show('a transaction', () => sequelize.transaction(async (transaction) => [await Order.sum('total', { transaction })]));
  const schema = sequelize.getQueryInterface();
  await show('tables', () => schema.showAllTables());
  await show('columns', async () => Object.entries(await schema.describeTable('reviews')));
  await show('indexes', () => schema.showIndex('reviews'));
  await show('foreign keys', () => schema.getForeignKeyReferencesForTable('reviews'));
  await sequelize.close();
}

main();
