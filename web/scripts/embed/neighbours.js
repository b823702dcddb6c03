// Agreeing with the other embeds on a page which of them may run a Python.
// They may share no origin and no storage, so they use messages. These hold times, and nothing else.

const LISTEN_MS = 120;

/** The notes: "claim" has a Python, "ask" would like to start one, and "wait" is the answer to that. */
export class Neighbours {
  #rank = 0;
  /** @type {number | null} lower goes first; null when there is nothing to draw */
  #ticket = null;
  #mustWait = false;
  /** Whether another embed has the better right to a Python. */
  areAhead = false;

  /**
   * @param {() => boolean} hasPython
   * @param {() => void} onOvertaken
   */
  constructor(hasPython, onOvertaken) {
    addEventListener("message", ({ data }) => {
      if (data?.type !== "tinylm:turn") return;
      if (data.note === "wait" && data.value === this.#ticket) this.#mustWait = true;
      if (data.note === "ask" && this.#ticket !== null) {
        if (this.#ticket < data.value) tell("wait", data.value);
        else this.#mustWait = true;
      }
      if (data.note !== "claim") return;
      if (data.value > this.#rank) {
        this.areAhead = true;
        onOvertaken();
      } else if (data.value < this.#rank && hasPython()) tell("claim", this.#rank);
    });
  }

  /** The embed that was used last wins. */
  claimForReader() {
    this.#claim(now());
  }

  /** Wait until earlier embeds have drawn their states. Such a claim loses to any that a reader caused. */
  async claimForDrawing() {
    this.#ticket = now();
    do {
      this.#mustWait = false;
      tell("ask", this.#ticket);
      await new Promise((resolve) => setTimeout(resolve, LISTEN_MS));
    } while (this.#mustWait && this.#ticket !== null);
    this.#claim(Math.max(this.#rank, now() / 1000));
  }

  /** Let the next one draw. */
  finishDrawing() {
    this.#ticket = null;
  }

  /** @param {number} rank */
  #claim(rank) {
    this.#rank = rank;
    this.areAhead = false;
    tell("claim", rank);
  }
}

/** No two frames get the same. */
function now() {
  return Date.now() + Math.random();
}

/**
 * Post to every other frame in the tab, however deeply it is nested.
 * @param {string} note
 * @param {number} value
 * @param {Window} [under]
 */
function tell(note, value, under = top ?? parent) {
  if (under === self) return;
  if (under !== top) under.postMessage({ type: "tinylm:turn", note, value }, "*");
  for (let index = 0; index < under.length; index++) tell(note, value, under[index]);
}
