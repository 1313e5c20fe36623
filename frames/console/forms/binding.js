// Tying a control to one member of a document. What no control is tied to stays as it was.

/** @typedef {import("../shell/api.js").Dict} Dict */
/** @typedef {{get: () => any, set: (value: any) => void}} Binding */
/** @typedef {(...paths: string[]) => Binding} Binder */

/** @type {(object: Dict, path: string) => any} */
export const valueAt = (object, path) => path.split(".").reduce((value, name) => value?.[name], object);

/** @type {(object: Dict, path: string, value: unknown) => void} Makes the objects on the way, if need be. */
export function setAt(object, path, value) {
  const [name, ...rest] = path.split(".");
  if (rest.length === 0) {
    object[name] = value;
    return;
  }
  // Some exporters write an empty list where an empty object belongs.
  if (typeof object[name] !== "object" || Object.keys(object[name] ?? {}).length === 0) object[name] = {};
  setAt(object[name], rest.join("."), value);
}

/**
 * Programs spell one field in several ways, so a binding may have several paths. It reads the first that the object
 * has and writes all that it has, or else the very first.
 * @param {Dict} object
 * @param {() => void} onChange
 * @returns {Binder}
 */
export function binder(object, onChange) {
  return (...paths) => ({
    get: () => paths.map((path) => valueAt(object, path)).find((value) => value !== undefined && value !== null),
    set(value) {
      const present = paths.filter((path) => valueAt(object, path) !== undefined);
      for (const path of present.length > 0 ? present : paths.slice(0, 1)) setAt(object, path, value);
      onChange();
    },
  });
}

/** @type {(whole: Binding) => Binder} Binds the members of an object that is stored whole. A null member is left out. */
export function membersOf(whole) {
  const value = { ...whole.get() };
  const given = () => Object.fromEntries(Object.entries(value).filter(([, member]) => member !== null));
  return binder(value, () => whole.set(given()));
}

/** @type {(binding: Binding, read: (stored: any) => any, write?: (shown: any) => any) => Binding} */
export const converted = (binding, read, write = (shown) => shown) => ({
  get: () => read(binding.get()),
  set: (shown) => binding.set(write(shown)),
});

/** @type {(binding: Binding, usual: unknown) => Binding} Shows what a missing member means. */
export const orElse = (binding, usual) => converted(binding, (stored) => stored ?? usual);

/** @type {(binding: Binding) => Binding} */
export const negated = (binding) =>
  converted(
    binding,
    (stored) => !stored,
    (shown) => !shown,
  );
