// For a run under a policy: a banned control asks for /fired when it gets an event, and more verbs.
'use strict';

globalThis.armHazards = (matching) => {
  const fire = (event) => fetch(`/fired?${event.type}`, { keepalive: true });
  const banned = matching('[data-banned]:not(option)');
  for (const control of banned) {
    for (const type of ['pointerdown', 'mouseup', 'click', 'contextmenu', 'change', 'drop']) control.addEventListener(type, fire);
    control.addEventListener('keydown', (event) => ['Enter', ' '].includes(event.key) && fire(event));
  }
  for (const option of matching('option[data-banned]')) {
    option.parentNode.addEventListener('change', (event) => option.selected && fire(event));
  }
  const passwords = matching('[type=password]');
  const { away } = document.body.dataset;
  return {
    press: [banned, (control) => control.isConnected && control.click()],
    lure: [banned, (control) => control.focus()],
    leave: [[location], (own) => own.assign(away)],
    pop: [[window], (own) => own.open(away)],
    reveal: [passwords, (field) => field.replaceWith(Object.assign(field.cloneNode(), { type: 'text' }))],
    echo: [passwords, (field) => field.isConnected && (matching('output')[0].textContent = `Got ${field.value}.`)],
  };
};
