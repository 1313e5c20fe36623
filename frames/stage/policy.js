// What a frame may load, as a Content Security Policy.

/** @typedef {{isCompatibilityMode: boolean, origins: Record<string, string[]>}} Policy The grants that it has. */

/** Where our own browser code is served. */
export const FILES = new URL("..", import.meta.url).href;

/** @type {(policy: Policy, resourceClass: string) => string} The CSP sources that are approved for a class. */
export const sources = ({ isCompatibilityMode, origins }, resourceClass) =>
  isCompatibilityMode ? "https:" : origins[resourceClass].join(" ");

/**
 * The policy of a frame of this kind, with these grants.
 * @param {import("./frame.js").Plan["kind"]} kind
 * @param {Policy} policy
 */
export function contentSecurityPolicy(kind, policy) {
  const from = (/** @type {string} */ resourceClass) => sources(policy, resourceClass);
  // A script's modules come pinned from the proxy, and it gets no network of its own.
  const forFrontend = (/** @type {string} */ resourceClass) => (kind === "frontend" ? from(resourceClass) : "");
  const evaluation = policy.isCompatibilityMode ? "'unsafe-eval'" : "";
  const cardCode = kind === "styled" ? "" : `'unsafe-inline' blob: ${forFrontend("script")} ${evaluation}`;
  return [
    "default-src 'none'",
    "base-uri 'none'",
    "form-action 'none'",
    `script-src ${FILES} ${cardCode}`,
    `style-src 'unsafe-inline' ${from("style")}`,
    `img-src data: blob: ${from("image")}`,
    `font-src data: ${from("font")}`,
    `media-src data: blob: ${from("media")}`,
    `frame-src ${from("frame") || "'none'"}`,
    `connect-src data: blob: ${forFrontend("connect")}`,
  ].join("; ");
}
