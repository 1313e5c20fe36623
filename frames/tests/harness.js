// A running proxy, a scripted upstream, an HTTPS origin for cards to want, and Chromium. All on loopback.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { IS_LIVE, LIVE_ARGUMENTS, serveWorkingTree } from "./live-frames.js";
import { answerChecker } from "./openapi.js";

export const ADMIN_TOKEN = "browser-test-admin-token";
const ROOT = join(import.meta.dirname, "../..");
export const BINARY = process.env.AGENTRP_BIN ?? join(ROOT, "target/debug/agentrp-proxy");

export const sample = (name) => JSON.parse(readFileSync(join(ROOT, "samples", name), "utf8"));

export function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  return process.env.CHROMIUM ?? onPath.find(existsSync) ?? assert.fail("put chromium on PATH, or set CHROMIUM");
}

/** Has a server listen on a free port of loopback, and returns that port. */
export const listen = (server) => once(server.listen(0, "127.0.0.1"), "listening").then(() => server.address().port);

async function startUpstream() {
  const upstream = { replies: [], requests: [] };
  upstream.server = http.createServer(async (request, response) => {
    if (request.method === "GET") return response.end(JSON.stringify({ data: [{ id: "mock-model" }] }));
    upstream.requests.push(await json(request));
    upstream.lastCall = { path: request.url, headers: request.headers };
    if (upstream.key && request.headers.authorization !== `Bearer ${upstream.key}`) {
      return response.writeHead(401).end(JSON.stringify({ error: { message: "Incorrect API key" } }));
    }
    if (upstream.replies[0]?.status) {
      const { status, message } = upstream.replies.shift();
      return response.writeHead(status).end(JSON.stringify({ error: { message } }));
    }
    response.setHeader("content-type", "text/event-stream");
    const send = (data) => response.write(`data: ${JSON.stringify(data)}\n\n`);
    // A reply is text, or a list of texts, `{reasoning}` and promises to wait for. At a null it breaks off.
    for (const part of [upstream.replies.shift() ?? "Unscripted."].flat()) {
      if (part === null) return response.end();
      if (typeof part === "string") send({ choices: [{ delta: { content: part } }] });
      else if (part.reasoning) send({ choices: [{ delta: { reasoning_content: part.reasoning } }] });
      else await part;
    }
    const tokens = upstream.requests.slice(-2).map(({ messages }) => Math.round(JSON.stringify(messages).length / 4));
    const details = { cached_tokens: Math.min(...tokens) >> 1 };
    const usage = { prompt_tokens: tokens.at(-1), completion_tokens: 7, prompt_tokens_details: details };
    send({ choices: [{ delta: {}, finish_reason: "stop" }], usage });
    response.end("data: [DONE]\n\n");
  });
  return Object.assign(upstream, { url: `http://127.0.0.1:${await listen(upstream.server)}/v1` });
}

/** Starts the HTTPS origin, which serves its `files` by path and notes its `hits`. */
async function startOutside(folder) {
  const [key, cert] = [join(folder, "key.pem"), join(folder, "cert.pem")];
  const subject = "-subj /CN=test -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE";
  const command = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 ${subject}`;
  execFileSync("openssl", [...command.split(" "), "-keyout", key, "-out", cert], { stdio: "ignore" });
  return serveFiles(key, cert);
}

async function serveFiles(key, cert) {
  const outside = { files: {}, hits: [], cert, startMirror: () => serveFiles(key, cert) };
  outside.server = https.createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (request, response) => {
    outside.hits.push(request.url);
    const file = outside.files[request.url];
    if (typeof file === "function") return file(response);
    response.writeHead(file ? 200 : 404, { "access-control-allow-origin": "*" }).end(file);
  });
  return Object.assign(outside, { origin: `https://127.0.0.1:${await listen(outside.server)}` });
}

/** Runs in the page. A stage then shows its scripts and approvals from the start, with no click that a card could use. */
function rememberOpenDrawer() {
  if (location.pathname.startsWith("/s/")) localStorage.setItem("agentrp-stage-drawer", "open");
}

/** Starts all of these for one test file. `stop` fails if a page got an answer that is not as described. */
export async function startWorld({ allowsPrivateImports = true, hasProvider = true, opensDrawer = false } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "agentrp-"));
  const [upstream, outside] = [await startUpstream(), await startOutside(folder)];
  const provider = `[[upstreams]]\nname = "main"\nbase_url = "${upstream.url}"\napi_key = "test-key"\nmodel = "mock-model"`;
  const env = { SSL_CERT_FILE: outside.cert, AGENTRP_LOG: "warn" };
  let proxy;

  /** Returns the addresses of its two listeners. */
  async function startProxy(address, sideAddress) {
    const config = `listen = "${address}"\n[admin]\ntoken = "${ADMIN_TOKEN}"
      [stage]\nlisten = "${sideAddress}"\nallow_private_imports = ${allowsPrivateImports}
      ${hasProvider ? provider : ""}`;
    writeFileSync(join(folder, "config.toml"), config);
    proxy = spawn(BINARY, ["--config", join(folder, "config.toml")], { env, stdio: ["ignore", "pipe", "inherit"] });
    const banner = String(await once(proxy.stdout, "data"));
    return [/Base URL +http:\/\/([^/]+)/.exec(banner)[1], /Stage +http:\/\/([^/\s]+)/.exec(banner)[1]];
  }

  async function stopProxy() {
    proxy.kill("SIGKILL");
    await once(proxy, "exit");
  }

  const addresses = await startProxy("127.0.0.1:0", "127.0.0.1:0");
  const url = `http://${addresses[0]}`;
  // No name resolves, so nothing that a page asks for can leave this machine.
  const args = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", ...LIVE_ARGUMENTS];
  const browser = await chromium.launch({ executablePath: findChromium(), args });

  const mismatchOf = answerChecker(BINARY);
  const misdescribed = new Set();

  async function checkAnswer(response) {
    if (response.headers()["content-type"] !== "application/json") return;
    // A page that has gone on no longer has the body.
    const body = await response.json().catch(() => undefined);
    const answer = { method: response.request().method(), url: response.url(), status: response.status(), body };
    const mismatch = body && mismatchOf(answer);
    if (mismatch) misdescribed.add(mismatch);
  }

  async function admin(method, path, body) {
    const headers = { authorization: `Bearer ${ADMIN_TOKEN}` };
    const response = await fetch(`${url}/admin/api/${path}`, {
      method,
      headers,
      body: body instanceof Buffer ? body : JSON.stringify(body),
    });
    assert.ok(response.ok, await response.clone().text());
    return response.json().catch(() => null);
  }

  /** Uploads a file to the library, and returns the item's id. */
  const add = async (file, query = "") => (await admin("POST", `library${query}`, file)).id;

  async function open(address, options = {}) {
    const context = await browser.newContext({ ignoreHTTPSErrors: true, ...options });
    context.setDefaultTimeout(20_000);
    context.on("response", checkAnswer);
    if (IS_LIVE) await serveWorkingTree(context);
    if (opensDrawer) await context.addInitScript(rememberOpenDrawer);
    const page = await context.newPage();
    await page.goto(address);
    return page;
  }

  /** Returns a chat client that keeps its history. It sends `key`, if it has one. */
  function chatWith(model, key) {
    const chat = {
      model,
      key,
      messages: [],
      async reply(answer) {
        if (answer) upstream.replies.push(answer);
        const response = await fetch(`${url}/v1/chat/completions`, {
          method: "POST",
          headers: chat.key ? { authorization: `Bearer ${chat.key}` } : {},
          body: JSON.stringify({ model, messages: chat.messages }),
        });
        assert.ok(response.ok, await response.clone().text());
        chat.session = response.headers.get("x-agentrp-session");
        chat.messages.push((await response.json()).choices[0].message);
        return chat.messages.at(-1).content;
      },
      say(content, answer) {
        chat.messages.push({ role: "user", content });
        return chat.reply(answer);
      },
      regenerate(answer) {
        chat.messages.pop();
        return chat.reply(answer);
      },
      state: () => admin("GET", `sessions/${chat.session}/state`),
      stageUrl: async () => (await admin("GET", `sessions/${chat.session}`)).stage_url,
      openStage: async (options) => open(await chat.stageUrl(), options),
    };
    return chat;
  }

  return {
    url,
    folder,
    upstream,
    outside,
    admin,
    add,
    open,
    chatWith,
    prompt: () => JSON.stringify(upstream.requests.at(-1).messages),
    openConsole: (options) => open(`${url}/admin#token=${ADMIN_TOKEN}`, options),
    /** Approves grants of the card with this id. */
    approve: (id, ...grants) =>
      admin("PATCH", `library/${id}/grants`, { grants: grants.map((grant) => ({ ...grant, approved: true })) }),
    /** Uploads a card, and returns a chat that has got its greeting. */
    async play(card) {
      const chat = chatWith(await add(card));
      await chat.say("/rp start");
      return chat;
    },
    /** Kills the proxy, does what is to happen `meanwhile`, and starts it again on the same data and ports. */
    async restart(meanwhile = async () => {}) {
      await stopProxy();
      try {
        await meanwhile();
      } finally {
        await startProxy(...addresses);
      }
    },
    closePages: () => Promise.all(browser.contexts().map((context) => context.close())),
    async stop() {
      await browser.close();
      await stopProxy();
      for (const { server } of [upstream, outside]) server.close().closeAllConnections();
      rmSync(folder, { recursive: true });
      assert.deepEqual([...misdescribed], [], "answers that the OpenAPI documents do not describe");
    },
  };
}

let cards = 0;

/** `scripts` maps names to code. The card has one hit point count as its state. */
export function card({ greetings = ["Hello."], scripts = {}, buttons = [], entries = [], rules = [] }) {
  const script = ([name, content]) => ({
    type: "script",
    id: name,
    name,
    enabled: true,
    content,
    button: { buttons: buttons.map((name) => ({ name })) },
  });
  const book = { name: "Book", entries: [{ comment: "[initvar]", content: "hp: 50", enabled: false }, ...entries] };
  const extensions = { regex_scripts: rules, tavern_helper: { scripts: Object.entries(scripts).map(script) } };
  const data = {
    name: `Card ${++cards}`,
    first_mes: greetings[0],
    alternate_greetings: greetings.slice(1),
    character_book: book,
    extensions,
  };
  return { spec: "chara_card_v3", spec_version: "3.0", data };
}

/** Returns a world book whose one entry is always sent. */
export const book = (name, content) => ({ name, entries: { 0: { uid: 0, constant: true, content } } });

export const frontend = (body) => `\`\`\`html\n<body>${body}</body>\n\`\`\``;

/** Clicks as a person does, who holds the button down for a moment. */
export const tap = (locator) => locator.click({ delay: 90 });

/** Taps the button of that name in a page, a frame or an element. */
export const press = (within, name) => tap(within.getByRole("button", { name, exact: true }));

/** Holds a scripted reply back: it waits for `opened`, until `open` is called. */
export function gate() {
  let open;
  const opened = new Promise((resolve) => (open = resolve));
  return { opened, open };
}

/** Retries until the assertions in `check` hold. */
export async function eventually(check) {
  for (let attempt = 0; ; attempt++) {
    try {
      return await check();
    } catch (error) {
      if (attempt === 200) throw error;
      await sleep(100);
    }
  }
}
