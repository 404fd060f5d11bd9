// Each call is a batch, which goes as far as it can without a look, and ends with the cheapest look
// that will do: `read` (text without refs), cut with `--max-output` where the top is enough.
const {PIXELS_TO_FAR_ROW, learn, refAfter, refBefore} = require('./reading.cjs');

const batch = (call, ...commands) => call('batch', '--bail', ...commands);
const glance = (call, characters, ...commands) =>
  call('--max-output', String(characters), 'batch', '--bail', ...commands);
const press = (role, name) => `find role ${role} click --name "${name}" --exact`;
const LOAD = 'wait --load networkidle';

const openUser = (call, url, user) => batch(call, `open ${url}`, press('link', user), LOAD, 'read');

module.exports = {
  async 'admin-edit'(call, url) {
    learn(await openUser(call, url, 'user057'), /First name:[^]*Email address:/);
    const fill = [
      'find label "First name:" fill Renée',
      'find label "Email address:" fill renee@example.org',
    ];
    learn(
      await glance(call, 700, ...fill, press('button', 'Save'), LOAD, 'read'),
      /changed successfully/,
    );
  },

  async 'admin-validation-error'(call, url) {
    const save = (name) => [
      `find label "Username:" fill ${name}`,
      press('button', 'Save'),
      LOAD,
      'read',
    ];
    learn(await openUser(call, url, 'user012'), /Username:/);
    learn(await glance(call, 700, ...save('user013')), /already exists/);
    learn(await glance(call, 700, ...save('user013b')), /changed successfully/);
  },

  async 'admin-bulk-action'(call, url) {
    const list = await glance(call, 1500, `open ${url}`, 'snapshot -i');
    const tick = (user) => `find role checkbox click --name ${user}`;
    const choose = `select @${refAfter(list, 'combobox "Action')} "Delete selected users"`;
    learn(
      await batch(
        call,
        tick('user071'),
        tick('user072'),
        choose,
        press('button', 'Go'),
        LOAD,
        'read',
      ),
      /Users: 2/,
    );
    learn(
      await glance(call, 700, 'find role button click --name Yes', LOAD, 'read'),
      /Successfully deleted 2/,
    );
  },

  async 'admin-delete'(call, url) {
    learn(await openUser(call, url, 'user088'), /Delete/);
    learn(await batch(call, press('link', 'Delete'), LOAD, 'read'), /Are you sure/);
    learn(
      await glance(call, 700, 'find role button click --name Yes', LOAD, 'read'),
      /deleted successfully/,
    );
  },

  async todomvc(call, url) {
    const page = await batch(call, `open ${url}`, 'snapshot -c');
    const add = [`fill @${refAfter(page, 'textbox')} "Feed the cat"`, 'press Enter'];
    const tick = `click @${refBefore(page, 'Book a table')}`;
    // Only a ref or a selector can be double-clicked, and the label has no ref.
    const twice = 'dblclick "xpath=//*[text()=\'Buy milk\']"';
    const rename = [twice, 'press Control+a', 'keyboard inserttext "Buy oat milk"', 'press Enter'];
    learn(await batch(call, ...add, tick, ...rename, 'read --filter todos'), /Clear completed/);
    learn(
      await batch(call, 'find role button click --name "Clear completed"', 'read --filter todos'),
      /Buy oat milk/,
    );
  },

  async 'shoelace-form'(call, url) {
    const form = await batch(call, `open ${url}`, LOAD, 'snapshot -i');
    const at = (words) => `@${refAfter(form, words)}`;
    const list = await batch(
      call,
      `fill ${at('"Company')} "Sample Works"`,
      `fill ${at('"Email')} buyer@example.com`,
      `click ${at('"Express')}`,
      `click ${at('"Material')}`,
      'wait 1500',
      'read',
    );
    learn(list, /Stainless steel[^]*Place order/);
    const steps = [
      'find text "Stainless steel" click --exact',
      'wait 1500',
      `click ${at('button "Order')}`,
      'wait 1500',
      press('button', 'Place order'),
    ];
    learn(await batch(call, ...steps, 'read'), /Order 1 is placed/);
  },

  async 'grid-far-row'(call, url) {
    const top = await glance(call, 500, `open ${url}`, 'snapshot -i');
    const wheel = [`hover @${refAfter(top, 'gridcell')}`, `mouse wheel ${PIXELS_TO_FAR_ROW}`];
    const rows = await glance(call, 3600, ...wheel, 'wait --text SKU-0800', 'snapshot -i');
    const cell = refAfter(rows, 'gridcell "SKU-0800"(?:.*\n){3}');
    const edit = [`dblclick @${cell}`, 'press Control+a', 'keyboard inserttext 777', 'press Enter'];
    learn(await batch(call, ...edit, `get text @${cell}`), /777/);
  },

  async 'miniwob-checkboxes'(call, url) {
    const [names] = learn(await batch(call, `open ${url}`, 'read'), /Select (.*) and click Submit/);
    await batch(
      call,
      ...names.split(', ').map((name) => press('checkbox', name)),
      press('button', 'Submit'),
    );
  },

  async 'miniwob-forward-email'(call, url) {
    const inbox = await batch(call, `open ${url}`, 'read', 'snapshot -i');
    const [sender, recipient] = learn(inbox, /email by (\w+) .* to (\w+)/);
    learn(await batch(call, `click @${refAfter(inbox, `"${sender}`)}`, 'snapshot -i'), /Forward/);
    const form = await batch(call, 'find text Forward click --exact', 'snapshot -i');
    // The icon that sends has no name; the script is given its place.
    await batch(
      call,
      `fill @${refAfter(form, 'textbox')} ${recipient}`,
      `click @${refAfter(form, 'ref=.*\n')}`,
    );
  },

  async 'miniwob-tabs'(call, url) {
    let shown = await batch(call, `open ${url}`, 'read', 'snapshot -i');
    const link = `generic "${learn(shown, /the link "(.*)"/)[0]}"`;
    for (const tab of ['Tab #2', 'Tab #3']) {
      if (!shown.includes(link)) shown = await batch(call, press('link', tab), 'snapshot -i');
    }
    await call('click', `@${refAfter(shown, link)}`);
  },
};
