// Stands in for MagVarUpdate's bundle, which cards import only for its side effects. `Mvu` is already a global.

export {};
