// The last defence, for a document that came without a request that could be held: a prefetched one.
// It runs before the page's own scripts, in a world of its own.
// eslint-disable-next-line no-unused-vars
function stopUnlessFrom(allowed) {
  if (!location.protocol.startsWith('http') || allowed.includes(new URL(location.href).origin)) return;
  stop();
  location.replace('about:blank');
}
