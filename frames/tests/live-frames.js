// Serves the pages from the working tree in place of the binary's, so that a change to them needs no Rust build.

import { readFileSync } from "node:fs";
import { extname, join } from "node:path";
import { bundlePages } from "../bundle-pages.js";

export const IS_LIVE = process.env.LIVE_FRAMES === "1";
/** A document that the test serves came from no address, so Chromium would keep it from calling the proxy on loopback. */
export const LIVE_ARGUMENTS = IS_LIVE ? ["--disable-features=LocalNetworkAccessChecks"] : [];

const DOCUMENTS = [
  [/^\/(admin|player)\/?$/, "console/index.html"],
  [/^\/frame$/, "frame/index.html"],
  [/^\/carrier$/, "stage/carrier.html"],
  [/^\/e\/frame$/, "embed/frame.html"],
  [/^\/s\/[^/]+$/, "stage/index.html"],
  [/^\/e\/[^/]+$/, "embed/index.html"],
];
const OWN_FILE = /^(?:\/admin)?\/files\/((?!libraries\/).+)$/;
const TYPES = { ".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8" };

let bundling;

const documentAt = (url) => DOCUMENTS.find(([pattern]) => pattern.test(url.pathname))?.[1];
const fileAt = (url) => OWN_FILE.exec(url.pathname)?.[1];

/** Has a browser context load our documents, scripts and style sheets from the working tree. */
export async function serveWorkingTree(context) {
  const bundled = await (bundling ??= bundlePages({ minify: false }));
  const read = (path) => bundled.get(path) ?? readFileSync(join(import.meta.dirname, "..", path), "utf8");

  await context.route(fileAt, (route) => {
    const path = fileAt(new URL(route.request().url()));
    const headers = { "content-type": TYPES[extname(path)], "access-control-allow-origin": "*" };
    return route.fulfill({ headers, body: read(path) });
  });
  // A document's status and policy are still the binary's.
  await context.route(documentAt, async (route) => {
    const body = read(documentAt(new URL(route.request().url())));
    try {
      const response = await route.fetch();
      const isPage = response.headers()["content-type"]?.startsWith("text/html");
      await route.fulfill(isPage ? { response, body } : { response });
    } catch {
      // The proxy has stopped, or the page has closed.
      await route.abort().catch(() => {});
    }
  });
}
