// The line to the native host. It is open only while a tab is shared.

const HOST = 'org.ace_protocol.ace';

export class Line {
  /** @type {chrome.runtime.Port | undefined} */
  #port;
  #parts = '';

  /**
   * @param {string} instance names this run of the browser, which outlasts a worker
   * @param {(message: Message) => void} onMessage
   * @param {(cause: string) => void} onLoss
   */
  constructor(instance, onMessage, onLoss) {
    this.instance = instance;
    this.onMessage = onMessage;
    this.onLoss = onLoss;
  }

  /** @param {Card[]} cards the tabs that are still shared */
  open(cards) {
    if (this.#port) return;
    this.#port = chrome.runtime.connectNative(HOST);
    this.#port.onMessage.addListener((message) => this.#receive(message));
    this.#port.onDisconnect.addListener(() => {
      this.#port = undefined;
      this.onLoss(chrome.runtime.lastError?.message ?? '');
    });
    this.#parts = '';
    this.tell({hello: {instance: this.instance, userAgent: navigator.userAgent, tabs: cards.map(({tab}) => tab)}});
  }

  close() {
    this.#port?.disconnect();
    this.#port = undefined;
  }

  /** @param {object} news */
  tell(news) {
    this.#port?.postMessage(news);
  }

  /** @param {Message} message */
  #receive(message) {
    if (!('part' in message)) return this.onMessage(message);
    this.#parts += message.part;
    if (!message.isLast) return;
    const whole = JSON.parse(this.#parts);
    this.#parts = '';
    this.onMessage(whole);
  }
}
