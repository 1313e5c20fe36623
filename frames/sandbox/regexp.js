// A classic script for the QuickJS that runs nothing but regular expressions.

/** @type {Map<string, RegExp>} */
const compiled = new Map();
const MAX_COMPILED = 512;

/**
 * @param {string} source
 * @param {string} flags
 * @param {string} text
 * @returns {string} JSON: for each match, the spans of its numbered groups and of its named ones.
 */
function findMatches(source, flags, text) {
  const all = flags.includes("g");
  const key = `${flags}/${source}`;
  if (compiled.size >= MAX_COMPILED) compiled.clear();
  const pattern = compiled.get(key) ?? new RegExp(source, `${flags.replace("d", "").replace("g", "")}dg`);
  compiled.set(key, pattern);
  pattern.lastIndex = 0;
  const matches = all ? [...text.matchAll(pattern)] : [pattern.exec(text)].filter((match) => match !== null);
  return JSON.stringify(
    matches.map(({ indices }) => [indices, Object.entries(indices?.groups ?? {}).filter(([, span]) => span)]),
  );
}

Object.assign(globalThis, { findMatches });
