// A value that lives outside any component, and redraws those that read it.

import { useLayoutEffect, useReducer } from "preact/hooks";

export class Store<Value> {
  #value: Value;
  #listeners = new Set<() => void>();

  constructor(value: Value) {
    this.#value = value;
  }

  get value() {
    return this.#value;
  }

  set(value: Value) {
    this.#value = value;
    for (const listener of [...this.#listeners]) listener();
  }

  /** Calls `listener` after each change, until the returned function is called. */
  subscribe(listener: () => void) {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }
}

/** Returns the store's value, and redraws the component when it changes. */
export function useStore<Value>(store: Store<Value>): Value {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0);
  const { value } = store;
  useLayoutEffect(() => {
    // A child's effect may have changed it since this drawing began.
    if (store.value !== value) redraw();
    return store.subscribe(redraw);
  }, [store]);
  return value;
}
