// Replacing the empty frame with a card's document.

import { addInputFacade } from "./facades.js";
import { morph } from "./morph.js";
import { LIBRARY_FOLDER, listen, watchSize } from "./watch.js";

/** Each library with what gives away that a card uses it. Code from elsewhere may use any. */
const LIBRARIES = {
  lodash: /./,
  jquery: /./,
  "jquery-ui": /draggable|sortable|resizable/,
  zod: /\bz\b/,
  yaml: /YAML/,
  vue: /Vue/,
  "vue-router": /VueRouter/,
  showdown: /showdown|DisplayedMessage|refreshOneMessage/,
  icons: /\bfa-/,
  tailwind: /class="[^"]*\b(p[xy]?|gap|text|bg)-(\d|sm|lg|[a-z]+-\d)/,
};
const LOADS_CODE = /\.load\(|<script[^>]+src/;

/** @type {(text: string) => string} */
const attribute = (text) => text.replace(/[&"<]/g, (letter) => `&#${letter.charCodeAt(0)};`);

/** `top` cannot be replaced as `parent` is, so code that names it is pointed at `parent`. */
export const withoutTop = (/** @type {string} */ code) =>
  code.replace(
    /\bwindow\.top\b|(?<![\w.$-])top(?=\.(document|\$|jQuery|SillyTavern|TavernHelper|Mvu)\b)/g,
    "window.parent",
  );

/** @type {(source: string) => string} An address from which the frame can import that module. */
export const moduleUrl = (source) => URL.createObjectURL(new Blob([withoutTop(source)], { type: "text/javascript" }));

/** @param {import("./protocol.d.ts").Start} start */
function head({ kind, policy, html, modules, details }) {
  const code = [html, ...Object.values(modules).map(({ source }) => source)].join("\n");
  const isUsed = (/** @type {[string, RegExp]} */ [name, sign]) =>
    sign.test(code) || (LOADS_CODE.test(html) && name !== "tailwind");
  const libraries = Object.entries(LIBRARIES).filter(
    kind === "styled" ? ([name, sign]) => name === "icons" && sign.test(html) : isUsed,
  );
  const imports = Object.entries(modules).map(([url, { source, isClassic }]) => [
    url,
    moduleUrl(isClassic ? "" : source),
  ]);
  const prose = "color: light-dark(#24211d, #ebe7e0); font: 17px/1.6 system-ui, sans-serif; overflow-wrap: anywhere;";
  return `<!doctype html><meta charset="utf-8"><meta http-equiv="Content-Security-Policy" content="${attribute(policy)}">
    <style>
      :root { --TH-viewport-height: ${Number(details.viewportHeight)}px; ${kind === "frontend" ? "" : `color-scheme: light dark; ${prose}`} }
      :where(body) { margin: 0; display: flow-root; } :where(img, video) { max-width: 100%; } :where(pre) { white-space: pre-wrap; }
      :where(body > p:first-child) { margin-top: 0; }
      .char_avatar, .user_avatar { background-size: cover; background-color: #8884; }
      ${details.portrait ? `.char_avatar { background-image: url("${details.portrait}"); }` : ""}
    </style>
    ${imports.length > 0 ? `<script type="importmap">${JSON.stringify({ imports: Object.fromEntries(imports) }).replaceAll("<", "\\u003c")}</script>` : ""}
    ${libraries.map(([name]) => `<script src="${LIBRARY_FOLDER}${name}.js"></script>`).join("")}`;
}

/**
 * A styled frame may be a copy of what a script drew, in which case clicks go back to the original.
 * @param {import("./channel.js").Channel} channel
 */
function mirrorClicks(channel) {
  channel.handlers.replace = ({ html }) => morph(document.body, html);
  addEventListener("click", ({ target, detail }) => {
    const index = [...document.body.querySelectorAll("*")].indexOf(/** @type {Element} */ (target));
    if (index >= 0) channel.tell("click", { index, clickCount: detail });
  });
}

/**
 * Replaces the frame's document with `html`, and waits until it has been parsed.
 * @param {import("./protocol.d.ts").Start} start
 * @param {string} html
 * @param {import("./host.js").FrameHost} host
 */
export async function writeDocument(start, html, host) {
  const { channel } = host;
  watchSize(channel);
  const open = () => Reflect.apply(Document.prototype.open, document, []);
  open();
  listen(host);
  const parsed = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
  if (start.kind === "styled") mirrorClicks(channel);
  // A document sized to the viewport would grow with its own frame for ever.
  const sized = html.replace(/((?:min-)?height\s*:\s*)100d?vh/g, "$1var(--TH-viewport-height)");
  document.write(head(start) + (start.kind === "frontend" ? withoutTop(sized) : `<body>${sized}`));
  document.close();
  if (start.kind !== "styled") addInputFacade(host);
  Reflect.set(document, "open", () => {
    open();
    listen(host);
    channel.tell("lifecycle", { state: "replaced" });
    return document;
  });
  await parsed;
}
