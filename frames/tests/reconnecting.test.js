// The stage when its connection drops, as it does on a locked phone.

import assert from "node:assert/strict";
import net from "node:net";
import { after, afterEach, test } from "node:test";
import { card, eventually, gate, listen, press, startWorld } from "./harness.js";

const world = await startWorld();
afterEach(world.closePages);
after(world.stop);

/** Opens a stage through a relay, which can drop its connections or leave those hanging that wait for a reply. */
async function openThroughRelay(chat, context) {
  const link = new URL(await chat.stageUrl());
  const { port } = link;
  const sockets = new Set();
  const waiting = new Set();
  const relay = { isUp: true };
  const server = net.createServer((near) => {
    if (!relay.isUp) return near.destroy();
    const far = net.connect(port, "127.0.0.1");
    for (const socket of [near, far]) sockets.add(socket.on("error", () => {}));
    near.pipe(far).pipe(near);
    near.on("data", (bytes) => (/\/events |"trigger"/.test(bytes) ? waiting.add(far) : waiting.delete(far)));
  });
  relay.drop = () => sockets.forEach((socket) => socket.destroy());
  relay.hang = () => waiting.forEach((socket) => socket.unpipe());
  context.after(() => server.close() && relay.drop());
  link.port = await listen(server);
  return Object.assign(relay, { page: await world.open(link.href) });
}

/** Sends a line, and waits for the first words of a reply that then holds still. */
async function beginReply(page, ending) {
  const held = gate();
  world.upstream.replies.push(["The fog comes", held.opened, ending]);
  await page.getByText("Hello.").waitFor();
  await page.getByRole("textbox").fill("Any news?");
  await press(page, "Send");
  await page.getByText("The fog comes").waitFor();
  return held;
}

const isIdle = (page) => page.getByRole("button", { name: "Go on", exact: true }).waitFor();

test("a reply that ends while the phone is away is there on return, with its notice", async (context) => {
  const chat = await world.play(card({}));
  const relay = await openThroughRelay(chat, context);
  const held = await beginReply(
    relay.page,
    " and stays.<UpdateVariable>_.add('hp', -1);_.add('mana', 1);</UpdateVariable>",
  );
  relay.isUp = false;
  relay.drop();
  await relay.page.getByText("Reconnecting").waitFor();
  held.open();
  await eventually(async () => assert.equal((await chat.state()).stat_data.hp, 49));
  relay.isUp = true;
  await relay.page.getByText("The fog comes and stays.").waitFor();
  await relay.page.locator("#note", { hasText: "mana" }).waitFor();
  assert.equal(await relay.page.getByRole("button", { name: "Try again" }).count(), 0);
});

test("a failure while the phone is away is told on return", async (context) => {
  const relay = await openThroughRelay(await world.play(card({})), context);
  const held = await beginReply(relay.page, null);
  relay.isUp = false;
  relay.drop();
  await relay.page.getByText("Reconnecting").waitFor();
  held.open();
  relay.isUp = true;
  await relay.page.locator("#note", { hasText: /provider/i }).waitFor();
});

test("connections that died in silence are replaced when the page is looked at again", async (context) => {
  const relay = await openThroughRelay(await world.play(card({})), context);
  const held = await beginReply(relay.page, " and stays.");
  relay.hang();
  held.open();
  await relay.page.evaluate(() => document.dispatchEvent(new Event("visibilitychange")));
  await relay.page.getByText("The fog comes and stays.").waitFor();
  await isIdle(relay.page);
});

test("a tunnel that gives up waiting is no failure", async () => {
  const page = await (await world.play(card({}))).openStage();
  let timeOut;
  await page.route(/actions/, (route) => {
    if (!route.request().postDataJSON().trigger) return route.continue();
    route.fetch().catch(() => {});
    timeOut = () => route.fulfill({ status: 524, body: "A timeout occurred" });
  });
  const held = await beginReply(page, " and stays.");
  await timeOut();
  held.open();
  await page.getByText("The fog comes and stays.").waitFor();
  await isIdle(page);
  assert.equal(await page.locator("#note:visible").count(), 0);
});

test("a reply goes on through a reload, and any page of the story can stop it", async () => {
  const chat = await world.play(card({}));
  const page = await chat.openStage();
  await beginReply(page, " and stays.");
  await page.reload();
  await page.getByRole("button", { name: "Stop", exact: true }).waitFor();
  const other = await chat.openStage();
  await press(other, "Stop");
  for (const each of [page, other]) {
    await isIdle(each);
    await each.getByText("The fog comes", { exact: true }).waitFor();
    assert.equal(await each.locator("#note:visible").count(), 0);
  }
});

test("the browser finds the stage fit for a home screen", async () => {
  const chat = await world.play(card({}));
  const page = await chat.openStage();
  await page.getByText("Hello.").waitFor();
  const browser = await page.context().newCDPSession(page);
  const { errors, manifest } = await browser.send("Page.getAppManifest");
  assert.deepEqual([errors, manifest.startUrl, manifest.display], [[], await chat.stageUrl(), "kStandalone"]);
  const { installabilityErrors } = await browser.send("Page.getInstallabilityErrors");
  assert.deepEqual(
    installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito"),
    [],
  );
});
