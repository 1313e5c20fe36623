// What a frame may load, as a Content Security Policy and as the origins that it may connect to.

/** @import { FrameKind } from "../frame/protocol.d.ts" */
/** @import { Policy, ResourceClass } from "./schemas.d.ts" */

/** Where our own browser code is served. */
export const FILES = new URL("..", import.meta.url).href;

/** @type {ResourceClass[]} What any frame may be granted. */
const SHOWN = ["style", "font", "image", "media", "frame"];
/** @type {ResourceClass[]} A script's modules come pinned from the proxy, and it gets no network of its own. */
const FOR_FRONTENDS = ["script", "connect"];

/** @type {(kind: FrameKind, policy: Policy, resourceClass: ResourceClass) => string[]} Returns a class's CSP sources. */
export function sources(kind, { isCompatibilityMode, origins }, resourceClass) {
  if (kind !== "frontend" && FOR_FRONTENDS.includes(resourceClass)) return [];
  return isCompatibilityMode ? ["https:"] : origins[resourceClass];
}

/**
 * Returns the address of a frame's empty document, which the proxy then confines to the origins of these grants.
 * @param {string} address
 * @param {FrameKind} kind
 * @param {Policy} policy
 */
export function confinedAddress(address, kind, policy) {
  const granted = [...SHOWN, ...FOR_FRONTENDS].flatMap((resourceClass) => sources(kind, policy, resourceClass));
  const url = new URL(address);
  for (const source of new Set(granted)) url.searchParams.append("reach", source);
  return url.href;
}

/**
 * Returns the policy of a frame of this kind, with these grants.
 * @param {FrameKind} kind
 * @param {Policy} policy
 */
export function contentSecurityPolicy(kind, policy) {
  const from = (/** @type {ResourceClass} */ resourceClass) => sources(kind, policy, resourceClass).join(" ");
  const evaluation = policy.isCompatibilityMode ? "'unsafe-eval'" : "";
  const cardCode = kind === "styled" ? "" : `'unsafe-inline' blob: ${from("script")} ${evaluation}`;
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
    `connect-src data: blob: ${from("connect")}`,
  ].join("; ");
}
