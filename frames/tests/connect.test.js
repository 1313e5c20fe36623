// The Connect page, with a roleplay site on another origin.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import http from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";
import { assertAccessible } from "./accessibility.js";
import { box, button, copied, link, openAt, tidyUp } from "./console-helpers.js";
import { eventually, listen, startWorld } from "./harness.js";

const world = await startWorld();
tidyUp(world);

const server = http.createServer(({ url }, response) => {
  const [name, type] = url === "/site.js" ? ["site.js", "text/javascript"] : ["index.html", "text/html"];
  response.writeHead(200, { "content-type": type }).end(readFileSync(join(import.meta.dirname, "site", name)));
});
const SITE = `http://127.0.0.1:${await listen(server)}`;
after(() => server.close().closeAllConnections());

/** Presses one of the site's buttons, and returns what it then says. */
async function use(site, name, answer) {
  if (answer) world.upstream.replies.push(answer);
  await button(site, name).click();
  return site.locator("output:not(:empty)").textContent();
}

async function say(site, line, answer) {
  await box(site, "Message").fill(line);
  assert.equal(await use(site, "Send", answer), "Done");
}

test("a site is turned away, let in with one click, and plays through a swipe, an edit, a command and a cut", async () => {
  const page = await openAt(world, "connect?client=janitor");
  await button(page, "Set up JanitorAI").click();
  const key = await copied(page, "API key");
  const site = await world.open(SITE);
  await box(site, "Proxy URL").fill(await copied(page, "Proxy URL"));
  await box(site, "Model").fill(await copied(page, "Model"));
  await box(site, "API key").fill("sk-wrong");

  assert.match(await use(site, "Test"), /Failed to fetch/);
  await button(page, `Allow ${SITE}`).click();
  await button(page, `Remove ${SITE}`).waitFor();
  assert.match(await use(site, "Test"), /has to be one of the proxy's own/);
  assert.equal(await copied(page, "The API key to paste into it"), key);
  await assertAccessible(page);
  await box(site, "API key").fill(key);
  assert.equal(await use(site, "Test", "TEST"), "Done");
  await page.getByText("It played no story.").waitFor();

  await say(site, "Good evening.", "Evening, courier.");
  await say(site, "What of the reef?", "REJECTED");
  assert.equal(await use(site, "Swipe", "Keep to the lamp, and you will clear it."), "Done");
  await box(site, "assistant").last().fill("Keep to the EDITED lamp, and you will clear it.");
  await say(site, "/rp remember My sister waits.");
  await box(site, "Context").fill("3");
  await say(site, "A gull lands.", "Mind your keys.");
  await say(site, "I row on.", "The rope creaks.");

  const [first, last] = [world.upstream.requests.at(-2), world.upstream.requests.at(-1)];
  const sought = /You are \w+|forty years|LORE: \w+|The ferry|Wren: [\w/]+|REJECTED|EDITED|My sister|SYSTEM NOTE/g;
  assert.equal(
    JSON.stringify(last.messages).match(sought).join("|"),
    "You are Odile|forty years|The ferry|Wren: Good|Wren: What|EDITED|Wren: A|My sister|Wren: I|SYSTEM NOTE",
  );
  assert.match(JSON.stringify(first.messages), /LORE: Gulls/);
  assert.deepEqual(last.messages.slice(0, 7), first.messages.slice(0, 7));
  assert.deepEqual([last.max_tokens, last.top_k, last.repetition_penalty], [undefined, undefined, undefined]);

  await link(page, "It played a story. Open it").first().click();
  await page.getByRole("heading", { level: 1, name: "Odile" }).waitFor();
  assert.equal((await world.admin("GET", "sessions")).data.length, 1);
});

test("a tunnel's address goes into what is pasted, and can be taken back", async () => {
  const page = await openAt(world, "connect?client=chub");
  await button(page, "Set up Chub").click();
  await box(page, "The tunnel’s address").fill("https://Odd-Words.tunnel.example:8443/");
  await button(page, "Use this tunnel").click();
  const address = () => copied(page, "Reverse proxy URL");
  await eventually(async () => assert.equal(await address(), "https://odd-words.tunnel.example:8443/p/site/v1"));
  await button(page, "Remove odd-words.tunnel.example").click();
  await eventually(async () => assert.equal(await address(), `${world.url}/p/site/v1`));
});
