// The switches that make the mock Hub misbehave.

const KINDS = [
  "preflight", // OPTIONS gets 403 without CORS headers
  "ignore-range", // a ranged download gets 200 and the whole file
  "refuse-range", // a ranged download gets 403; a plain one works
  "cut", // the connection closes halfway through a download
  "stall", // a download stops halfway and stays open
  "expired", // the CDN refuses the signature
  "corrupt", // a download has the right length and scrambled bytes
  "401", // the Hub hides the repository
  "404", // the Hub has no such revision or file
  "429", // the Hub limits the rate, without CORS headers
  "offline", // both origins drop the connection
];

export class Faults {
  #rules = [];

  /**
   * Turns a fault on for the next `count` requests that it can affect and whose URL path matches `path`,
   * a substring or a RegExp. Returns a function that turns it off.
   */
  add(kind, { count = Infinity, path = "" } = {}) {
    if (!KINDS.includes(String(kind))) throw new Error(`unknown fault ${kind}: use ${KINDS.join(", ")}`);
    const rule = { kind: String(kind), count, path };
    this.#rules.push(rule);
    return () => void (rule.count = 0);
  }

  clear() {
    this.#rules = [];
  }

  /** Whether a fault strikes this request. If so, it is counted and noted in the log entry. */
  strikes(kind, entry) {
    const matches = (path) => (path instanceof RegExp ? path.test(entry.path) : entry.path.includes(path));
    const rule = this.#rules.find((rule) => rule.kind === kind && rule.count > 0 && matches(rule.path));
    if (!rule) return false;
    rule.count--;
    entry.fault = kind;
    return true;
  }
}
