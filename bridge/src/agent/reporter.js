// Runs in the page's own world, before its scripts, and passes uncaught exceptions on to the agent.
// It leaves no global behind, and keeps the built-ins that it needs, which the page may replace.

{
  const { apply } = Reflect;
  const [Report, { dispatchEvent }, toText] = [CustomEvent, EventTarget.prototype, String];
  const { isError } = Error;

  /** @type {(message: string) => void} */
  const report = (message) => apply(dispatchEvent, window, [new Report(SETTINGS.thrown, { detail: message })]);

  /** @type {(reason: any) => string} */
  const describe = (reason) => {
    if (isError?.(reason)) return `${reason.name}: ${reason.message}`;
    // Turning any other object into text would run the page's script.
    return reason !== null && (typeof reason === 'object' || typeof reason === 'function') ? '#<Object>' : toText(reason);
  };

  addEventListener('error', (event) => event.isTrusted && event.target === window && report(event.message));
  addEventListener('unhandledrejection', (event) => event.isTrusted && report(`Uncaught ${describe(event.reason)}`));
}
