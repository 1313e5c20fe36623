// Ids for what is added to a document.

/** Returns an id for a new rule, module or script. `crypto.randomUUID` is missing on plain HTTP. */
export const newId = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(16);
