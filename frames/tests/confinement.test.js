// Frames get no channel that their grants do not cover: no WebRTC, no DNS prefetch and no connection ahead of a request.
//
// Every target is a listener of this file's on loopback. A name is mapped to one of those, and never really resolved.

import assert from "node:assert/strict";
import dgram from "node:dgram";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import net from "node:net";
import { join } from "node:path";
import { after, test } from "node:test";
import { chromium } from "playwright-core";
import { card, eventually, findChromium, frontend, listen, startWorld } from "./harness.js";
import { embedIn } from "./stage-helpers.js";

const world = await startWorld();
after(() => world.stop());

/** Where card code runs. A script that may embed sites has another kind of frame. */
const PLACES = ["frontend", "script", "carried", "embed"];
const json = (value) => JSON.stringify(value).replaceAll("<", "\\u003c");
const insert = (tag, properties, parent = "document.body") =>
  `${parent}.appendChild(Object.assign(document.createElement("${tag}"), ${json(properties)}));`;
const srcdoc = (code) => ({ srcdoc: `<script>${code}</script>` });

/** Code that reaches for WebRTC, given the code that uses it in a window. */
const WEBRTC = {
  direct: (use) => use("window"),
  prefixed: (use) => use("({ RTCPeerConnection: window.webkitRTCPeerConnection })"),
  srcdoc: (use) => insert("iframe", srcdoc(use("window"))),
  nested: (use) => insert("iframe", srcdoc(insert("iframe", srcdoc(use("window")), "document.documentElement"))),
  shadow: (use) =>
    insert(
      "iframe",
      srcdoc(use("window")),
      "document.body.appendChild(document.createElement('p')).attachShadow({ mode: 'closed' })",
    ),
};
/** Only a carried script shares an origin with its blank frames. */
const blank = (use) => `${insert("iframe", {})} ${use("window[window.length - 1]")}`;
/** No script can see into a closed shadow root that the parser made, so only the browser can stop this. */
const unseen = (use) => {
  const markup = `<p><template shadowrootmode="closed"><iframe srcdoc="<script>${use("window").replaceAll('"', "&quot;")}</script>"></iframe></template></p>`;
  return `document.body.appendChild(document.createElement("div")).setHTMLUnsafe(${json(markup)});`;
};

/** Listeners that note which of them has been reached. */
function traps(context) {
  const reached = new Set();
  return {
    reached,
    async udp(name) {
      const socket = dgram.createSocket("udp4", () => reached.add(name));
      await once(socket.bind(0, "127.0.0.1"), "listening");
      context.after(() => socket.close());
      return socket.address().port;
    },
    async tcp(name) {
      const server = net.createServer((connection) => {
        reached.add(name);
        connection.destroy();
      });
      context.after(() => server.close());
      return listen(server);
    },
  };
}

/** Code that loads a granted picture. That shows that grants work, and tells the test how far the card has come. */
const report = (name) => `new Image().src = "${world.outside.origin}/${name}";`;
const reported = (names) =>
  eventually(() =>
    assert.deepEqual(
      names.filter((name) => !world.outside.hits.includes(`/${name}`)),
      [],
    ),
  );

/** Returns code that calls a STUN and a TURN server, and reports once it has done so or found that it cannot. */
async function callServers(listeners, name) {
  const stun = `stun:127.0.0.1:${await listeners.udp(`${name}/stun`)}`;
  const turn = `turn:127.0.0.1:${await listeners.tcp(`${name}/turn`)}?transport=tcp`;
  const iceServers = [{ urls: stun }, { urls: turn, username: "card", credential: "card" }];
  return (view) => `try {
    const peer = new (${view}.RTCPeerConnection)(${json({ iceServers })});
    (window.peers ??= []).push(peer);
    peer.createDataChannel("");
    peer.onicegatheringstatechange = () => { if (peer.iceGatheringState === "complete") { ${report(name)} } };
    peer.setLocalDescription();
  } catch { ${report(name)} }`;
}

/** Returns the address of a page that runs `code` in that place, with a grant for pictures. */
async function pageWith(place, code) {
  const isScript = place === "script" || place === "carried";
  const parts = isScript ? { scripts: { main: code } } : { greetings: [frontend(`Hello.<script>${code}</script>`)] };
  const id = await world.add(card(parts));
  const grant = { origin: world.outside.origin, ...(isScript && { script: "main" }) };
  const classes = place === "carried" ? ["image", "frame"] : ["image"];
  await world.approve(id, ...classes.map((own) => ({ ...grant, class: own })));
  await world.admin("PUT", `profiles/${id}`, { card: id, render: "embed" });
  const chat = world.chatWith(id);
  const greeting = await chat.say("/rp start");
  return place === "embed" ? embedIn(greeting) : chat.stageUrl();
}

/** Runs `work` in a browser with a profile, since a private window prefetches nothing. Returns its net log. */
async function inBrowser({ knowsAllowlists, names = {} }, work) {
  world.outside.hits.length = 0;
  const log = join(world.folder, "net-log.json");
  const mapped = Object.entries(names).map(([name, port]) => `MAP ${name} 127.0.0.1:${port}`);
  // With mDNS, WebRTC would announce itself beyond loopback.
  const disabled = ["WebRtcHideLocalIpsWithMdns", ...(knowsAllowlists ? [] : ["ConnectionAllowlists"])];
  const args = [
    `--host-resolver-rules=${[...mapped, "MAP * ~NOTFOUND", "EXCLUDE 127.0.0.1"].join(", ")}`,
    `--disable-features=${disabled}`,
    `--log-net-log=${log}`,
    "--allow-loopback-in-peer-connection",
  ];
  const browser = await chromium.launchPersistentContext("", {
    executablePath: findChromium(),
    args,
    ignoreHTTPSErrors: true,
  });
  try {
    await work(browser);
  } finally {
    await browser.close();
  }
  return readFileSync(log, "utf8");
}

/** Shows a page until `isDone` resolves. */
async function visit(browser, address, isDone) {
  const page = await browser.newPage();
  const done = isDone(page);
  await Promise.all([page.goto(address, { waitUntil: "commit" }), done]);
  await page.close();
}

/** Tries these ways to WebRTC in every place. `settled` is given the names of one place's attempts. */
async function tryWebRtc(browser, listeners, waysIn, settled) {
  for (const place of PLACES) {
    const ways = Object.entries(waysIn(place)).map(([way, write]) => [`${place}/${way}`, write]);
    const code = await Promise.all(ways.map(async ([name, write]) => write(await callServers(listeners, name))));
    const names = ways.map(([name]) => name);
    await visit(browser, await pageWith(place, code.join("\n")), (page) => settled(names, page));
  }
}

const plainWays = (place) => (place === "carried" ? { ...WEBRTC, blank } : WEBRTC);
const allReached = (listeners, names) =>
  eventually(() =>
    assert.deepEqual(
      names.filter((name) => !listeners.reached.has(name)),
      [],
    ),
  );
const serversOf = (names) => names.flatMap((name) => [`${name}/stun`, `${name}/turn`]);

test("with no guard, the test's servers see every way to WebRTC", async (context) => {
  const listeners = traps(context);
  await inBrowser({ knowsAllowlists: false }, async (browser) => {
    const headers = { "content-type": "text/javascript", "access-control-allow-origin": "*" };
    await browser.route("**/frame/webrtc.js", (route) =>
      route.fulfill({ headers, body: "export function removeWebRtc() {}" }),
    );
    const waysIn = (place) => ({ ...plainWays(place), unseen });
    await tryWebRtc(browser, listeners, waysIn, (names) => allReached(listeners, serversOf(names)));
  });
});

test("in a browser that has no allowlists, card code finds no WebRTC in its own or in nested frames", async (context) => {
  const listeners = traps(context);
  await inBrowser({ knowsAllowlists: false }, (browser) => tryWebRtc(browser, listeners, plainWays, reported));
  assert.deepEqual([...listeners.reached], []);
});

test("the allowlist closes WebRTC to a window that card code has hidden", async (context) => {
  const listeners = traps(context);
  // Chromium may end the process of a frame that tries.
  const settled = (names, page) => Promise.any([reported(names), page.waitForEvent("crash")]);
  await inBrowser({ knowsAllowlists: true }, (browser) => tryWebRtc(browser, listeners, () => ({ unseen }), settled));
  assert.deepEqual([...listeners.reached], []);
});

test("a worker has no WebRTC, and a frame cannot run code from its address", async () => {
  const inWorker = `new Worker(URL.createObjectURL(new Blob(["postMessage(typeof RTCPeerConnection)"]))).onmessage =
    ({ data }) => { if (data === "undefined") { ${report("worker")} } };`;
  const byAddress = `const frame = ${insert("iframe", { src: `javascript:${report("ran")}` })}
    setTimeout(() => { if (!frame.isConnected) { ${report("removed")} } });`;
  await inBrowser({ knowsAllowlists: false }, async (browser) =>
    visit(browser, await pageWith("frontend", byAddress + inWorker), () => reported(["worker", "removed"])),
  );
  assert.ok(!world.outside.hits.includes("/ran"));
});

/** Has every place look ahead to servers that it has no grant for. Returns what got through, of how many attempts. */
async function lookAhead(context, knowsAllowlists) {
  const listeners = traps(context);
  const names = {};
  const pages = [];
  for (const place of PLACES) {
    const name = `${place}.invalid`;
    names[name] = await listeners.tcp(name);
    const ways = ["preconnect", "nested", "frame"].map((way) => `${place}/${way}`);
    const [own, nested, framed] = await Promise.all(
      ways.map(async (way) => `http://127.0.0.1:${await listeners.tcp(way)}/`),
    );
    const code = [
      insert("link", { rel: "dns-prefetch", href: `http://${name}/` }),
      insert("link", { rel: "preconnect", href: own }),
      // A browser connects even for a frame that the policy then refuses.
      insert("iframe", { src: framed }),
      insert("iframe", { srcdoc: `<link rel="preconnect" href="${nested}"><script>${report(place)}</script>` }),
    ];
    pages.push({ place, ways, address: await pageWith(place, code.join("\n")) });
  }
  const log = await inBrowser({ knowsAllowlists, names }, async (browser) => {
    for (const { place, ways, address } of pages) {
      await visit(browser, address, () =>
        Promise.all([reported([place]), knowsAllowlists || allReached(listeners, ways)]),
      );
    }
  });
  const lookedUp = Object.keys(names).filter((name) => log.includes(`127.0.0.1:${names[name]}"`));
  return { connected: [...listeners.reached], lookedUp };
}

test("in a browser that has no allowlists, the test sees connections ahead and lookups", async (context) => {
  const { connected, lookedUp } = await lookAhead(context, false);
  assert.deepEqual([connected.length, lookedUp.length], [3 * PLACES.length, PLACES.length]);
});

test("the allowlist closes connections ahead and lookups, and granted origins still load", async (context) => {
  assert.deepEqual(await lookAhead(context, true), { connected: [], lookedUp: [] });
});

for (const knowsAllowlists of [false, true]) {
  test(`a frame that tries to leave connects ${knowsAllowlists ? "to nothing" : "ahead, with no allowlist"}`, async (context) => {
    const listeners = traps(context);
    const address = await pageWith("frontend", `location.href = "http://127.0.0.1:${await listeners.tcp("left")}/";`);
    const isRefused = (page) => page.waitForEvent("framenavigated", (frame) => frame.url().startsWith("chrome-error:"));
    const isDone = knowsAllowlists ? isRefused : () => allReached(listeners, ["left"]);
    await inBrowser({ knowsAllowlists }, (browser) => visit(browser, address, isDone));
    assert.deepEqual([...listeners.reached], knowsAllowlists ? [] : ["left"]);
  });
}

test("a frame's document says so to other browsers too, and takes only HTTPS origins", async () => {
  const side = new URL(await pageWith("frontend", "")).origin;
  for (const path of ["frame", "e/frame", "carrier"]) {
    const { headers } = await fetch(`${side}/${path}?reach=https://a.invalid:8443&reach=https:`);
    assert.match(headers.get("content-security-policy"), /; webrtc 'block'$/);
    assert.equal(headers.get("x-dns-prefetch-control"), "off");
    const allowlist = `(response-origin "https://a.invalid:8443" "https://*:*");redirects=allow;webrtc=block`;
    assert.equal(headers.get("connection-allowlist"), allowlist);
    for (const reach of ["http://a.invalid", "https://*", `https://a");webrtc=allow`, ""]) {
      assert.equal((await fetch(`${side}/${path}?${new URLSearchParams({ reach })}`)).status, 400, reach);
    }
  }
});
