// The ten tasks of tests/src/tasks: where each starts, and the application's own proof of its end.
const {execFileSync} = require('node:child_process');

const QUERY = `import json, sqlite3, sys
print(json.dumps(sqlite3.connect(sys.argv[1]).execute(sys.argv[2]).fetchall()))`;

const admin = (sql, expected) => ({
  url: ({corpus}) => corpus['admin-list'],
  state: ({database}) => JSON.parse(execFileSync('python3', ['-c', QUERY, database, sql])),
  expected,
});
const widget = (page, expression, expected) => ({
  url: ({corpus}) => corpus[page],
  state: (_, tab) => tab.evaluate(expression),
  expected,
});
const miniwob = (task) => ({
  url: ({origin}) => `${origin}/miniwob/miniwob/${task}.html?seed=1`,
  state: (_, tab) => tab.evaluate('WOB_RAW_REWARD_GLOBAL'),
  expected: 1,
});

module.exports = {
  'admin-edit': admin("select username, first_name from auth_user where email like '%.org'", [
    ['user057', 'Renée'],
  ]),
  'admin-validation-error': admin("select username from auth_user where first_name = 'First12'", [
    ['user013b'],
  ]),
  'admin-bulk-action': admin(
    "select username from auth_user where username between 'user070' and 'user073'",
    [['user070'], ['user073']],
  ),
  'admin-delete': admin(
    "select username from auth_user where username between 'user087' and 'user089'",
    [['user087'], ['user089']],
  ),
  todomvc: widget('todomvc', "JSON.parse(localStorage['react-todos']).map((todo) => todo.title)", [
    'Buy oat milk',
    'Water the plants',
    'Return the parcel',
    'Pay the rent',
    'Feed the cat',
  ]),
  'shoelace-form': widget('web-components', 'orders', [
    {company: 'Sample Works', email: 'buyer@example.com', material: 'ss', express: 'on'},
  ]),
  'grid-far-row': widget(
    'virtual-grid',
    'rows.filter((row) => row.quantity == 777).map((row) => row.code)',
    ['SKU-0800'],
  ),
  'miniwob-checkboxes': miniwob('click-checkboxes-large'),
  'miniwob-forward-email': miniwob('email-inbox-forward'),
  'miniwob-tabs': miniwob('click-tab-2'),
};
