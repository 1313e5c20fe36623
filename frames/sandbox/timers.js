// Timers on a clock of their own, which jumps ahead whenever the scripts have nothing left to do.

/** @typedef {{due: number, script: string | undefined, work: Function}} Timer */

/** So that a polling loop ends, and leaves the other scripts' timers their turn. */
const MAX_RUNS_PER_SCRIPT = 200;

export class Timers {
  /** @type {Map<number, Timer>} */
  #pending = new Map();
  /** @type {((value?: unknown) => void) | undefined} */
  #sleeper;
  #now = 0;
  #lastId = 0;

  /**
   * @param {string | undefined} script
   * @param {Function} work
   * @param {number} [delay]
   * @returns {number} Its id.
   */
  set(script, work, delay) {
    this.#pending.set(++this.#lastId, { due: this.#now + (Number(delay) || 0), script, work });
    return this.#lastId;
  }

  /** @param {(timer: Timer, id: number) => boolean} isUnwanted */
  remove(isUnwanted) {
    for (const [id, timer] of this.#pending) if (isUnwanted(timer, id)) this.#pending.delete(id);
  }

  /** @returns {boolean} Whether `run` was waiting for the scripts to go idle, which they now have. */
  wake() {
    const sleeper = this.#sleeper;
    this.#sleeper = undefined;
    sleeper?.();
    return Boolean(sleeper);
  }

  /**
   * Fires the timers that fall due in so many milliseconds, each when the scripts have gone idle.
   * @param {number} span
   * @param {(timer: Timer) => void} fire
   */
  async run(span, fire) {
    const horizon = this.#now + span;
    /** @type {Map<string | undefined, number>} */
    const runs = new Map();
    const mayRun = (/** @type {Timer} */ { due, script }) =>
      due <= horizon && (runs.get(script) ?? 0) < MAX_RUNS_PER_SCRIPT;
    for (;;) {
      await new Promise((resolve) => (this.#sleeper = resolve));
      const [next] = [...this.#pending].filter(([, timer]) => mayRun(timer)).sort(([, a], [, b]) => a.due - b.due);
      if (!next) return;
      const [id, timer] = next;
      this.#pending.delete(id);
      this.#now = Math.max(this.#now, timer.due);
      runs.set(timer.script, (runs.get(timer.script) ?? 0) + 1);
      fire(timer);
    }
  }
}
