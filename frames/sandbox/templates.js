// Running compiled EJS.

import { chatReaders } from "./template-chat.js";
import { variableAccess } from "./template-variables.js";

/** @typedef {import("../api/host.js").Dict} Dict */
/** @typedef {{code: string, texts: string[]}} Compiled */

const MAX_OUTPUT_LENGTH = 1 << 20;
const MAX_NESTING = 8;

/**
 * @param {import("./link.js").Link} link
 * @param {(code: string) => Function} evaluate
 * @returns {(template: Compiled, data: Dict) => Promise<string>}
 */
export function createRenderer(link, evaluate) {
  /** What templates declare or `define` for later ones. It inherits the functions. */
  const shared = Object.create(Object.create(null));
  const { character, user, primaryBook } = link.setting;
  const names = {
    charName: character,
    assistantName: character,
    char: character,
    userName: user,
    user,
    charLoreBook: primaryBook,
    runType: "generate",
  };
  const define = (/** @type {string} */ name, /** @type {unknown} */ value) => void (shared[name] = value);
  for (const members of [names, { define }, variableAccess(link), chatReaders(link)]) {
    for (const [name, { value, get = () => value }] of Object.entries(Object.getOwnPropertyDescriptors(members))) {
      // A template may take any of these names for a variable of its own.
      const set = function (/** @type {unknown} */ own) {
        // @ts-expect-error `this` is whichever scope is assigned to.
        Object.defineProperty(this, name, { value: own, writable: true, configurable: true });
      };
      Object.defineProperty(Object.getPrototypeOf(shared), name, { get, set });
    }
  }

  /** @type {(template: Compiled, data: Dict, depth: number) => Promise<string>} */
  async function render({ code, texts }, data, depth) {
    if (depth > MAX_NESTING)
      throw new RangeError(`templates are nested more than ${MAX_NESTING} deep, which would overflow the call stack`);
    let output = "";
    const print = (/** @type {unknown[]} */ ...values) => {
      output += values.map((value) => String(value ?? "")).join("");
      if (output.length > MAX_OUTPUT_LENGTH)
        throw Object.assign(new Error("the template prints too much"), { name: "OutputError" });
    };
    /** @type {(...args: any[]) => Promise<string>} */
    const getwi = async (...args) => {
      const hasBook = args.length > 1 && (typeof args[1] !== "object" || args[1] instanceof RegExp);
      const [book, title, more] = hasBook ? args : [null, ...args];
      const place = findEntry(link.read("titles"), book, title);
      return place ? render(link.ask("entry", place), { ...data, ...more }, depth + 1) : "";
    };
    /** @type {(text: string, more?: Dict) => Promise<string>} */
    const evalTemplate = async (text, more) =>
      render(link.ask("compile", String(text)), { ...data, ...more }, depth + 1);
    await evaluate(code)(
      Object.assign(Object.create(shared), { getwi, getWorldInfo: getwi, evalTemplate }, data),
      shared,
      texts,
      print,
    );
    return output;
  }

  return (template, data) => render(template, data, 0);
}

/**
 * An exact title or uid wins over a pattern.
 * @param {[string, [number, string][]][]} books
 * @param {string | null | undefined} bookName
 * @param {string | number | RegExp} wanted
 * @returns {{book: number, entry: number} | undefined} Their indexes.
 */
function findEntry(books, bookName, wanted) {
  const matches = (/** @type {string} */ title) => {
    try {
      return typeof wanted !== "number" && wanted !== "" && title.search(wanted) >= 0;
    } catch {
      return false;
    }
  };
  /** @type {((entry: [number, string]) => boolean)[]} */
  const tests = [([uid, title]) => title === wanted || uid === wanted, ([, title]) => matches(title)];
  for (const test of tests) {
    for (const [index, [name, entries]] of books.entries()) {
      const found = !bookName || bookName === name ? entries.findIndex(test) : -1;
      if (found >= 0) return { book: index, entry: found };
    }
  }
  return undefined;
}
