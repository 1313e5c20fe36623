// Taking WebRTC from card code, which could talk to any server with it.
//
// A header closes it in browsers that know `Connection-Allowlist`. In the others this is all there is, and a card that
// sets out to find a fresh window can still get round it.

/**
 * Removes WebRTC from a window, and from the frames that are put in it. Call it again whenever the document is opened.
 *
 * Its source is written into those frames, so it can use nothing from around it.
 * @param {Window & typeof globalThis} view
 */
export function removeWebRtc(view) {
  const prologue = `\u003cscript>(${removeWebRtc})(window)\u003c/script>`;

  /** A blank frame loads in the very call that inserts it. @param {Event} event */
  function guardBlank({ target }) {
    const inner = target instanceof view.HTMLIFrameElement && target.contentDocument?.defaultView;
    if (inner) removeWebRtc(inner);
  }

  /** Code that comes with a frame runs no sooner than the next task. @param {HTMLIFrameElement} frame */
  function guardCode(frame) {
    if (frame.srcdoc && !frame.srcdoc.startsWith(prologue)) frame.srcdoc = prologue + frame.srcdoc;
    if (frame.src.startsWith("javascript:")) frame.remove();
  }

  /** @param {Document | ShadowRoot} root */
  function watch(root) {
    const observer = new view.MutationObserver(() => root.querySelectorAll("iframe").forEach(guardCode));
    observer.observe(root, { childList: true, subtree: true, attributeFilter: ["src", "srcdoc"] });
    root.addEventListener("load", guardBlank, true);
  }

  const names = Object.getOwnPropertyNames(view).filter((name) => /^(webkit)?RTC/.test(name));
  if (names.length === 0) {
    // This window has been here before. Opening its document has dropped the listener, and nothing else.
    view.document.addEventListener("load", guardBlank, true);
    return;
  }
  for (const name of names) Reflect.deleteProperty(view, name);
  watch(view.document);
  const { attachShadow } = view.Element.prototype;
  view.Element.prototype.attachShadow = function (/** @type {ShadowRootInit} */ options) {
    const root = attachShadow.call(this, options);
    watch(root);
    return root;
  };
}
