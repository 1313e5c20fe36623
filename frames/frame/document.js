// Replacing the empty frame with a card's document, and watching over it.

import { addInputFacade } from "./facades.js";

const FILES = new URL("..", import.meta.url).href;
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
/** @type {Record<string, string>} */
const CLASSES = {
  script: "script",
  style: "style",
  font: "font",
  img: "image",
  media: "media",
  frame: "frame",
  connect: "connect",
};

/** @type {(text: string) => string} */
const attribute = (text) => text.replace(/[&"<]/g, (letter) => `&#${letter.charCodeAt(0)};`);

/** `top` cannot be replaced as `parent` is, so code that names it is pointed at `parent`. */
export const withoutTop = (/** @type {string} */ code) =>
  code.replace(
    /\bwindow\.top\b|(?<![\w.$-])top(?=\.(document|\$|jQuery|SillyTavern|TavernHelper|Mvu)\b)/g,
    "window.parent",
  );

/** @type {(source: string) => string} */
export const moduleUrl = (source) => URL.createObjectURL(new Blob([withoutTop(source)], { type: "text/javascript" }));

/** @param {import("./main.js").Start} start */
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
    ${libraries.map(([name]) => `<script src="${FILES}libraries/${name}.js"></script>`).join("")}`;
}

/**
 * Opening a document drops every listener, so this runs again if the card does that itself.
 * @param {import("./host.js").FrameHost} host
 * @param {import("./channel.js").Channel} channel
 */
function listen(host, channel) {
  addEventListener("error", ({ error, message }) => host.report(error ?? message));
  addEventListener("unhandledrejection", ({ reason }) => host.report(reason));
  addEventListener("securitypolicyviolation", ({ effectiveDirective, blockedURI }) => {
    const resourceClass = CLASSES[effectiveDirective.split("-")[0]];
    if (resourceClass && blockedURI.startsWith("https://"))
      channel.tell("blocked", { class: resourceClass, origin: new URL(blockedURI).origin });
  });
  addEventListener("click", (event) => {
    const link = /** @type {Element} */ (event.target).closest?.("a[href]");
    const url = link?.getAttribute("href") ?? "#";
    if (url.startsWith("#") || url.startsWith("javascript:") || event.defaultPrevented) return;
    event.preventDefault();
    host.request("openWindow", { url }).catch(host.report);
  });
}

/** @param {import("./channel.js").Channel} channel */
function watchSize(channel) {
  let last = "";
  const report = () => {
    const { body, documentElement: root } = document;
    if (!body) return;
    const height = Math.ceil(Math.max(root.getBoundingClientRect().height, body.scrollHeight));
    const hasContent =
      [...body.querySelectorAll("*")].some((element) => element.getBoundingClientRect().height > 0) ||
      body.innerText.trim() !== "";
    if (last !== (last = `${height} ${hasContent}`)) channel.tell("size", { height, hasContent });
  };
  const observer = new ResizeObserver(report);
  let timer = 0;
  // A frame that is out of sight gets no resize callbacks, so changes to the DOM count too.
  new MutationObserver(() => {
    observer.observe(document.documentElement);
    timer ||= setTimeout(() => ((timer = 0), report()), 30);
  }).observe(document, { childList: true, subtree: true, attributes: true });
}

/**
 * A styled frame may be a copy of what a script drew, in which case clicks go back to the original.
 * @param {import("./channel.js").Channel} channel
 */
function mirrorClicks(channel) {
  channel.handlers.replace = ({ html }) => (document.body.innerHTML = html);
  addEventListener("click", ({ target }) => {
    const index = [...document.body.querySelectorAll("*")].indexOf(/** @type {Element} */ (target));
    if (index >= 0) channel.tell("click", { index });
  });
}

/**
 * @param {import("./main.js").Start} start
 * @param {string} html
 * @param {import("./host.js").FrameHost} host
 * @param {import("./channel.js").Channel} channel
 */
export async function writeDocument(start, html, host, channel) {
  watchSize(channel);
  const open = () => Reflect.apply(Document.prototype.open, document, []);
  open();
  listen(host, channel);
  const parsed = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
  if (start.kind === "styled") mirrorClicks(channel);
  // A document sized to the viewport would grow with its own frame for ever.
  const sized = html.replace(/((?:min-)?height\s*:\s*)100d?vh/g, "$1var(--TH-viewport-height)");
  document.write(head(start) + (start.kind === "frontend" ? withoutTop(sized) : `<body>${sized}`));
  document.close();
  if (start.kind !== "styled") addInputFacade(host);
  Reflect.set(document, "open", () => {
    open();
    listen(host, channel);
    channel.tell("lifecycle", { state: "replaced" });
    return document;
  });
  await parsed;
}
