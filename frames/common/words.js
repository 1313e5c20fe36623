// The page's language, and its messages from the catalogues in `locales/`.

import { FluentBundle, FluentResource } from "@fluent/bundle";
import catalogues from "agentrp:catalogues";
import { keepPreference, readPreference } from "./preferences.js";

const STORAGE_KEY = "agentrp-language";
const FALLBACK = "en";

/** The tag of each language that has a catalogue. */
export const LANGUAGES = Object.keys(catalogues);

/** @type {Map<string, FluentBundle>} */
const bundles = new Map();
/** @type {Set<() => void>} */
const listeners = new Set();
let current = preferredLanguage();
document.documentElement.lang = current;
addEventListener("storage", ({ key }) => key === STORAGE_KEY && adopt(preferredLanguage()));

/** Returns the tag of the page's language. */
export const language = () => current;

/** @type {(tag: string) => string} Returns what a language calls itself. */
export const languageName = (tag) => new Intl.DisplayNames(tag, { type: "language" }).of(tag) ?? tag;

/**
 * Changes the page's language, and remembers the choice where the page has storage.
 * @param {string} tag One of `LANGUAGES`.
 */
export function setLanguage(tag) {
  keepPreference(STORAGE_KEY, tag);
  adopt(tag);
}

/**
 * Calls `listener` after each change of language, until the returned function is called.
 * @param {() => void} listener
 */
export function onLanguageChange(listener) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

/**
 * Returns a message in the page's language. Call it when drawing, since the language can change.
 * @param {string} code
 * @param {Record<string, string | number | Date>} [args]
 */
export function t(code, args) {
  const bundle = bundleOf(current);
  const pattern = bundle.getMessage(code)?.value;
  /** @type {Error[]} */
  const errors = pattern ? [] : [new Error(`There is no message ${code} in ${current}.`)];
  const words = pattern ? bundle.formatPattern(pattern, args, errors) : code;
  for (const error of errors) reportError(error);
  return words;
}

/** @param {string} tag */
function bundleOf(tag) {
  const known = bundles.get(tag);
  if (known) return known;
  // Isolation marks would be copied along with a name, and no catalogue is written from right to left.
  const bundle = new FluentBundle(tag, { useIsolating: false });
  for (const text of catalogues[tag]) bundle.addResource(new FluentResource(text));
  bundles.set(tag, bundle);
  return bundle;
}

/** @param {string} tag */
function adopt(tag) {
  if (tag === current) return;
  current = tag;
  document.documentElement.lang = tag;
  for (const listener of [...listeners]) listener();
}

function preferredLanguage() {
  const browsers = navigator.languages.map((tag) => tag.split("-")[0].toLowerCase());
  return [readPreference(STORAGE_KEY) ?? "", ...browsers].find((tag) => LANGUAGES.includes(tag)) ?? FALLBACK;
}
