// The server adds neither snapshots nor code to its answers, and `browser_find` stands in for a
// snapshot wherever the task's own words will find what is needed.
const {PIXELS_TO_FAR_ROW, learn, refAfter, refBefore} = require('./reading.cjs');

const find = (call, regex) => call('browser_find', {regex});
const click = (call, target, more) => call('browser_click', {target, ...more});
const field = (type, target, value) => ({name: '', type, target, value});
const fill = (call, ...fields) => call('browser_fill_form', {fields});

async function look(call, url, regex) {
  await call('browser_navigate', {url});
  return regex ? find(call, regex) : call('browser_snapshot');
}

async function openUser(call, url, user, regex) {
  await call('browser_navigate', {url});
  await click(call, `role=link[name="${user}"]`);
  return find(call, regex);
}

module.exports = {
  async 'admin-edit'(call, url) {
    const form = await openUser(call, url, 'user057', 'textbox "(First name|Email)');
    await fill(call, field('textbox', refAfter(form, 'textbox "First name'), 'Renée'));
    await call('browser_type', {
      target: refAfter(form, 'textbox "Email'),
      text: 'renee@example.org',
      submit: true,
    });
    learn(await find(call, '/success/i'), /changed successfully/);
  },

  async 'admin-validation-error'(call, url) {
    const rename = (form, text) =>
      call('browser_type', {target: refAfter(form, 'textbox "Username'), text, submit: true});
    await rename(await openUser(call, url, 'user012', 'textbox "Username'), 'user013');
    const refused = await find(call, '/username/i');
    learn(refused, /already exists/);
    await rename(refused, 'user013b');
    learn(await find(call, '/success/i'), /changed successfully/);
  },

  async 'admin-bulk-action'(call, url) {
    const list = await look(call, url, 'Delete');
    await fill(
      call,
      field('checkbox', 'role=checkbox[name=/user071/]', 'true'),
      field('checkbox', 'role=checkbox[name=/user072/]', 'true'),
      field('combobox', refAfter(list, 'combobox "Action'), 'Delete selected users'),
    );
    await click(call, refAfter(list, 'button "Go"'));
    const question = await find(call, 'button "Yes');
    await click(call, refAfter(question, 'button "Yes'));
    learn(await find(call, '/success/i'), /Successfully deleted 2/);
  },

  async 'admin-delete'(call, url) {
    await click(
      call,
      refAfter(await openUser(call, url, 'user088', 'link "Delete"'), 'link "Delete"'),
    );
    await click(call, refAfter(await find(call, 'button "Yes'), 'button "Yes'));
    learn(await find(call, '/success/i'), /deleted successfully/);
  },

  async todomvc(call, url) {
    const page = await look(call, url, 'textbox|Buy milk|Book a table');
    await call('browser_type', {
      target: refAfter(page, 'textbox'),
      text: 'Feed the cat',
      submit: true,
    });
    await click(call, learn(page, /checkbox \[ref=(\w+).*\n.*Book a table/)[0]);
    await click(call, refBefore(page, 'Buy milk'), {doubleClick: true});
    const editing = await find(call, 'Buy milk|Clear');
    await call('browser_type', {
      target: refBefore(editing, 'Buy milk'),
      text: 'Buy oat milk',
      submit: true,
    });
    await click(call, refAfter(editing, 'button "Clear completed'));
    learn(await find(call, 'Buy oat milk'), /Found/);
  },

  async 'shoelace-form'(call, url) {
    const form = await look(call, url);
    await fill(
      call,
      field('textbox', refAfter(form, 'textbox "Company'), 'Sample Works'),
      field('textbox', refAfter(form, 'textbox "Email'), 'buyer@example.com'),
      field('checkbox', refBefore(form, ': Express delivery'), 'true'),
    );
    await click(call, refAfter(form, 'combobox "Material'));
    await click(call, 'text="Stainless steel"');
    await click(call, refAfter(form, 'button "Order'));
    await click(call, 'text="Place order"');
    learn(await find(call, 'status'), /Order 1 is placed/);
  },

  async 'grid-far-row'(call, url) {
    await call('browser_hover', {target: refAfter(await look(call, url, 'SKU-0001'), 'SKU-0001')});
    await call('browser_mouse_wheel', {deltaX: 0, deltaY: PIXELS_TO_FAR_ROW});
    await call('browser_wait_for', {text: 'SKU-0800'});
    const cell = refAfter(await find(call, 'SKU-0800'), 'gridcell "SKU-0800"(?:.*\n){3}');
    await click(call, cell, {doubleClick: true});
    await call('browser_type', {target: 'role=spinbutton', text: '777', submit: true});
    learn(await call('browser_snapshot', {target: cell}), /777/);
  },

  async 'miniwob-checkboxes'(call, url) {
    const page = await look(call, url);
    const names = learn(page, /Select (.*) and click Submit/)[0].split(', ');
    await fill(
      call,
      ...names.map((name) => field('checkbox', refAfter(page, `checkbox "${name}"`), 'true')),
    );
    await click(call, refAfter(page, 'button "Submit'));
  },

  async 'miniwob-forward-email'(call, url) {
    const inbox = await look(call, url);
    const [sender, recipient] = learn(inbox, /email by (\w+) .* to (\w+)/);
    await click(call, refBefore(inbox, `: ${sender}`));
    await click(call, refBefore(await find(call, 'Forward'), 'Forward'));
    const form = await call('browser_snapshot');
    await call('browser_type', {target: refAfter(form, 'textbox'), text: recipient});
    // The icon that sends has no name; the script is given its place.
    await click(call, learn(form, /cursor=pointer[^]*?ref=(\w+)\] \[cursor=pointer/)[0]);
  },

  async 'miniwob-tabs'(call, url) {
    const page = await look(call, url);
    const [link] = learn(page, /the link "(.*)"/);
    let shown = page;
    for (const tab of ['Tab #2', 'Tab #3']) {
      if (new RegExp(`paragraph.*${link}`).test(shown)) break;
      await click(call, refAfter(page, `link "${tab}"`));
      shown = await find(call, link);
    }
    await click(call, `text="${link}"`);
  },
};
