// Watching over a card's document: what goes wrong in it, what it is refused, its links and its size.

import { currentCause, watchPlayer } from "./cause.js";
import { removeWebRtc } from "./webrtc.js";

/** Where the libraries that cards use are served. */
export const LIBRARY_FOLDER = new URL("../libraries/", import.meta.url).href;
/** @type {Record<string, import("./protocol.d.ts").DetailsOf<"blocked">["class"]>} The class of grant for each CSP directive. */
const CLASSES = {
  script: "script",
  style: "style",
  font: "font",
  img: "image",
  media: "media",
  frame: "frame",
  connect: "connect",
};
const SIZE_PAUSE_MS = 30;
/** Not the frame's own `setTimeout`, which would take measuring for something that the card did. */
const later = setTimeout.bind(window);

/**
 * Opening a document drops every listener, so this runs again if the card does that itself.
 * @param {import("./host.js").FrameHost} host
 */
export function listen(host) {
  removeWebRtc(window);
  watchPlayer();
  const noteMissingLibrary = (/** @type {Event} */ { target }) => {
    if (target instanceof HTMLScriptElement && target.src.startsWith(LIBRARY_FOLDER)) host.reportUnloaded();
  };
  addEventListener("error", noteMissingLibrary, true);
  addEventListener("error", ({ error, message }) => host.report(error ?? message));
  addEventListener("unhandledrejection", ({ reason }) => host.report(reason));
  addEventListener("securitypolicyviolation", ({ effectiveDirective, blockedURI }) => {
    const resourceClass = CLASSES[effectiveDirective.split("-")[0]];
    if (resourceClass && /^https?:\/\//.test(blockedURI))
      host.channel.tell("blocked", { class: resourceClass, url: blockedURI });
  });
  addEventListener("click", (event) => {
    const link = /** @type {Element} */ (event.target).closest?.("a[href]");
    const url = link?.getAttribute("href") ?? "#";
    if (url.startsWith("#") || url.startsWith("javascript:") || event.defaultPrevented) return;
    event.preventDefault();
    host.request("openWindow", { url }).catch(host.report);
  });
}

/**
 * Many cards catch an error only to log it. If a click led to it, the player is told, or the button would just do nothing.
 * @param {import("./host.js").FrameHost} host
 */
export function reportLoggedErrors(host) {
  const log = console.error;
  console.error = (...args) => {
    const error = args.find((arg) => arg instanceof Error);
    if (error && currentCause().kind === "player") host.report(error);
    log(...args);
  };
}

/**
 * Tells the page how tall the document is, and whether anything shows in it.
 * @param {import("./channel.js").Channel} channel
 */
export function watchSize(channel) {
  let reported = "";
  let isDue = false;
  function report() {
    isDue = false;
    const { body, documentElement: root } = document;
    if (!body) return;
    const height = Math.ceil(Math.max(root.getBoundingClientRect().height, body.scrollHeight));
    const hasContent =
      [...body.querySelectorAll("*")].some((element) => element.getBoundingClientRect().height > 0) ||
      body.innerText.trim() !== "";
    const size = JSON.stringify([height, hasContent]);
    if (size !== reported) channel.tell("size", { height, hasContent });
    reported = size;
  }
  const observer = new ResizeObserver(report);
  // A frame that is out of sight gets no resize callbacks, so changes to the DOM count too.
  new MutationObserver(() => {
    observer.observe(document.documentElement);
    if (!isDue) later(report, SIZE_PAUSE_MS);
    isDue = true;
  }).observe(document, { childList: true, subtree: true, attributes: true });
}
