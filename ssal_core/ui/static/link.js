// Messages wait in an outbox, which outlasts a refresh, until the server has committed them.
const newToken = () =>
  Array.from(crypto.getRandomValues(new Uint32Array(4)), (part) => part.toString(36)).join("");

export class Link {
  constructor(component, describe, isOpen) {
    Object.assign(this, { component, describe, isOpen, project: component.data.project });
    this.storageKey = `ssal/${this.project}/${component.data.screen}`;
    const stored = JSON.parse(sessionStorage.getItem(this.storageKey));
    this.kept = stored ?? { tab: newToken(), outbox: [] };
    this.heard = performance.now();
  }

  keep(changes = {}) {
    sessionStorage.setItem(this.storageKey, JSON.stringify(Object.assign(this.kept, changes)));
  }

  get outbox() {
    return this.kept.outbox;
  }

  post(message) {
    if (!this.outbox.length) this.heard = performance.now();
    this.keep({ outbox: [...this.outbox, { ...message, token: newToken(), edition: this.kept.edition ?? 0 }] });
    // The next chart is painted first; the timer covers a tab that is not painting.
    this.id = null;
    this.sendIn(100);
    requestAnimationFrame(() => this.sendIn(0));
  }

  // For when what the tab wants has changed, so that no reply on its way counts as current.
  sendAfresh() {
    this.id = null;
    this.sendIn(0);
  }

  sendIn(milliseconds) {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.send(), milliseconds);
  }

  // Requests wait until it shows, since the next run would drop a dialog that is still on its way.
  askForDialog(name, value) {
    this.component.setTriggerValue(name, value);
    if (this.dialogWatch) return;
    const release = () => {
      clearTimeout(limit);
      this.dialogWatch.disconnect();
      this.dialogWatch = null;
      this.send();
    };
    const limit = setTimeout(release, 10_000);
    this.dialogWatch = new MutationObserver(() => document.querySelector("[role=dialog]") && release());
    this.dialogWatch.observe(document.body, { childList: true, subtree: true });
  }

  send() {
    if (this.dialogWatch || !this.isOpen()) return;
    this.id = newToken();
    const { tab, outbox, edition = 0 } = this.kept;
    const request = { id: this.id, project: this.project, tab, outbox, edition, ...this.describe() };
    this.component.setStateValue("request", request);
    this.sendIn(3000); // unless a reply comes first
  }

  // Returns the messages that this reply acknowledges, each with its outcome.
  acknowledge(reply) {
    const saved = reply.saved ?? {};
    const done = this.outbox.filter((message) => message.token in saved);
    this.keep({ outbox: this.outbox.filter((message) => !done.includes(message)) });
    this.heard = performance.now();
    return done.map((message) => ({ ...message, ...saved[message.token] }));
  }

  // True when the reply is to the latest request, and nothing newer waits to be sent.
  isCurrent(reply) {
    return Boolean(this.id) && reply.to === this.id && (!this.outbox.length || Boolean(reply.error));
  }

  get silent() {
    return this.outbox.length > 0 && performance.now() - this.heard > 2500;
  }
}
