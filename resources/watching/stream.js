// The connection to the server. It comes back by itself, and knows how old its news is. Times are in ms.

const STALE = 2000;
const GIVE_UP = 5000; // of silence or lag, after which a new connection is the quicker way
const RETRY = 1000;
const RETRY_WHEN_FULL = 5000;
const CLOCK_DRIFT = 0.05; // allowed for each message

export class Stream {
  constructor(onFacts, onMotion, onFresh) {
    Object.assign(this, { onFacts, onMotion, onFresh });
    this.source = null;
    this.newsTime = null; // when the table was last heard, by this browser's clock
    this.offset = Infinity; // from the server's clock to this browser's
    this.full = false;
    this.retryAt = 0;
    setInterval(() => this.keepUp(), 250);
    document.addEventListener("visibilitychange", () => this.keepUp());
    this.keepUp();
  }

  /** The server's clock, as far as its news has come. */
  get now() {
    return performance.now() - this.offset;
  }

  /** What to tell the viewer; nothing while all is well. */
  get trouble() {
    if (this.full) return "The page has all the viewers it can take. Waiting for a place…";
    if (this.newsTime === null) return "Connecting…";
    const age = performance.now() - this.newsTime;
    if (age < STALE) return "";
    const time = age < 120_000 ? `${Math.floor(age / 1000)} s` : `${Math.floor(age / 60_000)} min`;
    return `Stale: no news for ${time}. Reconnecting…`;
  }

  keepUp() {
    const now = performance.now();
    // A hidden tab gives its place to somebody who looks.
    if (this.source && (document.hidden || now - this.messageTime > GIVE_UP)) this.hangUp(0);
    if (!this.source && !document.hidden && now >= this.retryAt) this.connect();
  }

  hangUp(wait) {
    this.source.close();
    this.source = null;
    this.retryAt = performance.now() + wait * (0.5 + Math.random()); // not the whole room at once
  }

  connect() {
    this.source = new EventSource("events");
    this.messageTime = performance.now();
    this.source.onopen = () => {
      this.offset = Infinity;
      this.full = false;
      this.onFresh();
    };
    this.source.onerror = () => {
      this.full = this.source.readyState === EventSource.CLOSED; // refused, rather than out of reach
      this.hangUp(this.full ? RETRY_WHEN_FULL : RETRY);
    };
    this.source.addEventListener("facts", (event) => this.onFacts(JSON.parse(event.data)));
    this.source.addEventListener("motion", (event) => {
      const motion = JSON.parse(event.data);
      // The quickest message so far ties the two clocks together.
      this.offset = Math.min(this.offset + CLOCK_DRIFT, performance.now() - motion.now);
      this.messageTime = motion.now + this.offset;
      this.newsTime = this.messageTime - motion.age;
      this.onMotion(motion);
    });
  }
}
