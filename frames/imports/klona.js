// Stands in for klona, which cards use to copy their state.

/** @param {unknown} value */
export const klona = (value) => Reflect.get(globalThis, "_").cloneDeep(value);
