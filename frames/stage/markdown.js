// Drawing Markdown that the proxy has not drawn yet. It is a model's, so only plain elements come of it.

import DOMPurify from "dompurify";
import MarkdownIt from "markdown-it";
import { h } from "../common/dom.js";
import { markDialogue } from "./dialogue.js";
import { loadingSign } from "./loading.js";
import { gatherParagraphs } from "./paragraphs.js";

/** None of these runs or loads anything. With no attributes, not even a link leads anywhere. */
const ELEMENTS =
  "a b blockquote br code del em h1 h2 h3 h4 h5 h6 hr i li ol p pre s strong table tbody td th thead tr u ul";
const INERT = {
  ALLOWED_TAGS: ELEMENTS.split(" "),
  ALLOWED_ATTR: ["start"],
  ALLOW_ARIA_ATTR: false,
  ALLOW_DATA_ATTR: false,
};
/** As in src/reply/display.rs. */
const IS_DOCUMENT = /html>|<head>|<body/;
const BARE_DOCUMENT = /^<(?:!doctype (html)|(html|body)(?=[\s>]))/i;
const HALF_A_TAG = /<(?:[a-z/!][^<>\n]*)?$/i;
/** A block is drawn anew as it grows. Past this length it must grow by a share first, so that the work stays linear. */
const LONG_BLOCK = 2000;
const REDRAW_SHARE = 1 / 200;

const parser = new MarkdownIt({ html: true, breaks: true });
parser.block.ruler.before("html_block", "document", readDocument, { alt: ["paragraph"] });

/** @typedef {ReturnType<typeof parser.parse>} Tokens */

/** @type {Parameters<typeof parser.block.ruler.before>[2]} Reads a document with no fence as one block. */
function readDocument(state, start, end, isProbe) {
  const lineAt = (/** @type {number} */ line) => state.src.slice(state.bMarks[line], state.eMarks[line]);
  const opening = BARE_DOCUMENT.exec(lineAt(start).trimStart());
  if (!opening || isProbe) return Boolean(opening);
  const closing = `</${opening[1] ?? opening[2]}>`.toLowerCase();
  let last = start;
  while (last < end - 1 && !lineAt(last).toLowerCase().includes(closing)) last++;
  state.line = last + 1;
  state.push("document", "", 0).map = [start, state.line];
  return true;
}

/** @type {(text: string) => {line: number, tokens: Tokens}[]} Returns the outermost blocks, each with its first line. */
function blocksOf(text) {
  /** @type {{line: number, tokens: Tokens}[]} */
  const blocks = [];
  for (const token of parser.parse(text, {})) {
    if (token.level === 0 && token.map) blocks.push({ line: token.map[0], tokens: [] });
    blocks.at(-1)?.tokens.push(token);
  }
  return blocks;
}

/**
 * Returns HTML's words and plain elements, with its dialogue marked.
 * @param {string} html
 */
export function inertProse(html) {
  const prose = DOMPurify.sanitize(html, { ...INERT, RETURN_DOM_FRAGMENT: true }) ?? new DocumentFragment();
  gatherParagraphs(prose);
  markDialogue(prose);
  return prose;
}

/** @type {(block: {tokens: Tokens}) => ChildNode[]} A panel's source is no reading, so a sign holds its place. */
function draw({ tokens }) {
  const [{ type, info, content }] = tokens;
  const isPanel = type === "document" || (type === "fence" && (info === "html" || IS_DOCUMENT.test(content)));
  if (isPanel) return [loadingSign()];
  return [...inertProse(parser.renderer.render(tokens, parser.options, {})).childNodes];
}

/** @type {(text: string) => string} Returns a text that breaks off with its last line's emphasis closed, and no half tag. */
function roundedOff(text) {
  const whole = text.replace(HALF_A_TAG, "").trimEnd();
  const line = whole.slice(whole.lastIndexOf("\n") + 1);
  /** @type {string[]} */
  const open = [];
  for (const { 0: stars, index } of line.matchAll(/(?<![\\*])\*{1,3}/g)) {
    const next = line[index + stars.length];
    if (open.at(-1) === stars && /\S/.test(line[index - 1])) open.pop();
    else if (next === undefined) return whole.slice(0, -stars.length).trimEnd() + open.reverse().join("");
    else if (/\S/.test(next) && !/[a-z\d]/i.test(line[index - 1] ?? "")) open.push(stars);
  }
  return whole + open.reverse().join("");
}

/** Markdown that grows at its end. A block that is complete is drawn once, and then left alone. */
export class GrowingProse {
  element = h("div", { class: "prose" });
  /** The source of the blocks that may still change. */
  #open = "";
  /** @type {ChildNode[]} */
  #openNodes = [];
  #undrawn = 0;

  /** @param {string} more */
  append(more) {
    this.#open += more.replaceAll("\r", "");
    this.#undrawn += more.length;
    if (this.#undrawn > Math.max(0, this.#open.length - LONG_BLOCK) * REDRAW_SHARE) this.flush();
  }

  /** Draws all that has been appended. */
  flush() {
    this.#undrawn = 0;
    for (const node of this.#openNodes) node.remove();
    // Half a line may look like a new block and not be one, so only whole lines can complete a block.
    const lines = this.#open.split("\n");
    const blocks = blocksOf(lines.slice(0, -1).join("\n"));
    const endsParagraph = blocks.at(-1)?.tokens[0].type === "paragraph_open" && lines.at(-2)?.trim() === "";
    const firstOpenLine = endsParagraph ? lines.length - 1 : (blocks.pop()?.line ?? 0);
    this.#add(blocks);
    this.#open = lines.slice(firstOpenLine).join("\n");
    this.#openNodes = this.#add(blocksOf(roundedOff(this.#open)));
  }

  /** @param {{tokens: Tokens}[]} blocks */
  #add(blocks) {
    const nodes = blocks.flatMap(draw);
    for (const node of nodes) this.element.append(node);
    return nodes;
  }
}

/** @type {(markdown: string) => HTMLElement} Returns a whole text, drawn. */
export function proseOf(markdown) {
  const prose = new GrowingProse();
  prose.append(markdown);
  return prose.element;
}
