// Injections that outlive a pass. Scripts start afresh each time, so only what differs from start-up is stored.

/** @typedef {import("../api/host.js").Dict} Dict */

export class Injections {
  /** @type {import("../api/prompts.js").Injections} */
  current = new Map();
  /** @type {import("../api/prompts.js").Injections | undefined} */
  #atStart;

  /** @param {Dict} changes As `changes` gave them in the last pass. */
  resume(changes) {
    this.#atStart = new Map(this.current);
    for (const [key, injection] of Object.entries(changes)) {
      if (injection) this.current.set(key, injection);
      else this.current.delete(key);
    }
  }

  /** @returns {Dict | undefined} Nothing before `resume`. A filter is a function, which cannot be stored. */
  changes() {
    const atStart = this.#atStart;
    if (!atStart) return undefined;
    const made = [...this.current].filter(([key, entry]) => entry !== atStart.get(key) && !entry.prompt.filter);
    const withdrawn = [...atStart.keys()].filter((key) => !this.current.has(key));
    return Object.fromEntries([...made, ...withdrawn.map((key) => [key, false])]);
  }

  /**
   * @param {(injection: {prompt: Dict, script: string | undefined}) => Promise<string | undefined>} textOf
   * @returns {Promise<Dict[]>} Those that have text for this prompt. One that was for a single prompt is then gone.
   */
  async list(textOf) {
    const listed = [];
    for (const [id, injection] of this.current) {
      const content = await textOf(injection);
      if (!content) continue;
      if (injection.once) this.current.delete(id);
      const { position = "in_chat", depth = 0, role = "system", should_scan: scans = true } = injection.prompt;
      const place = position === "none" ? null : Math.max(0, depth | 0);
      listed.push({ id, role: String(role), content, depth: place, is_scanned: Boolean(scans) });
    }
    return listed;
  }

  /** @param {string} script One that failed, which is no reason to remember its injections as withdrawn. */
  forget(script) {
    for (const injections of [this.current, this.#atStart]) {
      for (const [key, injection] of injections ?? []) if (injection.script === script) injections?.delete(key);
    }
  }
}
