// Stands in for the module that cards register their zod schema with.

/** @param {unknown} schema A zod schema, or a function that gives one. */
export function registerMvuSchema(schema) {
  // Only the sandbox applies updates, so only it defines this.
  Reflect.get(globalThis, Symbol.for("agentrp.registerSchema"))?.(schema);
}
