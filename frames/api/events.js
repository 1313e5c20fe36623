// One event bus, and the globals that scripts wait for.

/** @typedef {import("./host.js").Host} Host */
/** @typedef {{handle: Function, script: string | undefined, once: boolean}} Listener */

/** Most event names are their constant in lower case, so unknown ones need no table. */
const tavernEvents = new Proxy(
  /** @type {Record<string, string>} */ ({
    CHAT_CHANGED: "chat_id_changed",
    GENERATION_AFTER_COMMANDS: "GENERATION_AFTER_COMMANDS",
    WORLDINFO_UPDATED: "worldinfo_updated",
  }),
  { get: (known, name) => known[String(name)] ?? String(name).toLowerCase() },
);

const iframeEvents = {
  MESSAGE_IFRAME_RENDER_STARTED: "message_iframe_render_started",
  MESSAGE_IFRAME_RENDER_ENDED: "message_iframe_render_ended",
  GENERATION_STARTED: "js_generation_started",
  STREAM_TOKEN_RECEIVED_FULLY: "js_stream_token_received_fully",
  STREAM_TOKEN_RECEIVED_INCREMENTALLY: "js_stream_token_received_incrementally",
  GENERATION_ENDED: "js_generation_ended",
};

export class Bus {
  /** @type {Map<string, Listener[]>} */
  listeners = new Map();

  /**
   * @param {(script: string | undefined, work: () => any) => Promise<any>} runAs Runs a listener and reports its failure.
   */
  constructor(runAs) {
    this.runAs = runAs;
  }

  /**
   * @param {(listener: Listener, event: string) => boolean} isUnwanted
   */
  remove(isUnwanted) {
    for (const [event, listeners] of this.listeners) {
      const kept = listeners.filter((listener) => !isUnwanted(listener, event));
      if (kept.length > 0) this.listeners.set(event, kept);
      else this.listeners.delete(event);
    }
  }

  /**
   * Listeners are awaited in turn, and may change the arguments in place.
   * @param {string} event
   * @param {any[]} args
   */
  async dispatch(event, args) {
    for (const listener of this.listeners.get(event) ?? []) {
      if (listener.once) this.remove((other) => other === listener);
      await this.runAs(listener.script, () => listener.handle(...args));
    }
  }
}

/**
 * @param {Host} host
 * @param {Bus} bus
 */
export function eventFunctions(host, bus) {
  /** @type {(event: string, handle: Function) => void} */
  const eventRemoveListener = (event, handle) =>
    bus.remove((listener, own) => own === event && listener.handle === handle);

  /** @type {(options: {once?: boolean, first?: boolean}) => (event: string, handle: Function) => {stop: () => void}} */
  const adder =
    ({ once = false, first = false }) =>
    (event, handle) => {
      eventRemoveListener(event, handle);
      const others = bus.listeners.get(event) ?? [];
      const added = { handle, once, script: host.identity().script };
      bus.listeners.set(event, first ? [added, ...others] : [...others, added]);
      return { stop: () => eventRemoveListener(event, handle) };
    };

  /** @type {(isUnwanted: (listener: Listener, event: string) => boolean) => void} */
  const removeOwn = (isUnwanted) =>
    bus.remove((listener, event) => listener.script === host.identity().script && isUnwanted(listener, event));

  /** @type {(event: string, ...args: any[]) => Promise<void>} */
  const eventEmit = (event, ...args) => {
    host.broadcast(event, args);
    return bus.dispatch(event, args);
  };

  return {
    tavern_events: tavernEvents,
    iframe_events: iframeEvents,
    eventOn: adder({}),
    eventOnce: adder({ once: true }),
    eventMakeFirst: adder({ first: true }),
    eventMakeLast: adder({}),
    eventEmit,
    eventEmitAndWait: eventEmit,
    eventRemoveListener,
    eventClearEvent: (/** @type {string} */ event) => removeOwn((_, own) => own === event),
    eventClearListener: (/** @type {Function} */ handle) => removeOwn((listener) => listener.handle === handle),
    eventClearAll: () => removeOwn(() => true),

    /** @type {(name: string, value: any) => void} */
    initializeGlobal(name, value) {
      Reflect.set(globalThis, name, value);
      eventEmit(`global_${name}_initialized`, value);
    },

    /** @type {(name: string) => Promise<any>} */
    async waitGlobalInitialized(name) {
      if (!(name in globalThis)) {
        Reflect.set(
          globalThis,
          name,
          await new Promise((resolve) => adder({ once: true })(`global_${name}_initialized`, resolve)),
        );
      }
      return Reflect.get(globalThis, name);
    },
  };
}
