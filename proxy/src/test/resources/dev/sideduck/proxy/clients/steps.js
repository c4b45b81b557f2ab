// What the Node programs share: their account, and a heading before each step's result.
const { inspect } = require('node:util');

const [port, database, user, password] = process.argv.slice(2);
const account = { host: '127.0.0.1', port, database, user, password, timezone: 'Z' };

async function show(name, step) {
  console.log(`\n# ${name}`);
  try {
    for (const row of await step()) console.log(inspect(row, { depth: null, breakLength: Infinity, compact: true }));
  } catch (error) {
    console.log('ERROR', error.errno, error.message);
  }
}

module.exports = { account, show };
