import { one } from "./dom.js";

const MOST_STEPS = 200;

/** Earlier and later states, as links. */
export class UndoHistory {
  /** @type {string[]} */
  past = [];
  /** @type {string[]} */
  future = [];
  /** @type {string | undefined} */
  #gesture;

  /**
   * @param {string} link the state before a change
   * @param {string} [gesture] further changes by the same gesture are part of the same step
   */
  remember(link, gesture) {
    if (!gesture || gesture !== this.#gesture) this.past = [...this.past.slice(1 - MOST_STEPS), link];
    this.#gesture = gesture;
    this.future = [];
    this.show();
  }

  /** @param {string} link */
  undo(link) {
    return this.#move(link, this.past, this.future);
  }

  /** @param {string} link */
  redo(link) {
    return this.#move(link, this.future, this.past);
  }

  show() {
    one("#undo").ariaDisabled = String(!this.past.length);
    one("#redo").ariaDisabled = String(!this.future.length);
  }

  /**
   * @param {string} link
   * @param {string[]} from
   * @param {string[]} to
   */
  #move(link, from, to) {
    const other = from.pop();
    if (other === undefined) return link;
    to.push(link);
    this.#gesture = undefined;
    this.show();
    return other;
  }
}

const PAUSE_MS = 1000;
let current = { name: "", at: 0, count: 0 };

/**
 * A gesture's id. Repeated use of one control is one gesture, until a pause.
 * @param {string} name
 */
export function gestureOf(name) {
  const goesOn = name === current.name && performance.now() - current.at < PAUSE_MS;
  current = { name, at: performance.now(), count: current.count + (goesOn ? 0 : 1) };
  return `${name} ${current.count}`;
}
