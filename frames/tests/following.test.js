// A stage keeps up with its story: from its first moment, out of sight, across a restart, and until its link ends.

import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { assertAccessible } from "./accessibility.js";
import { card, eventually, frontend, press, sample, startWorld } from "./harness.js";

const world = await startWorld();
afterEach(() => world.closePages());
after(() => world.stop());

const pay = (text) => `${text}\n<UpdateVariable>_.add('coins', -1);</UpdateVariable>`;
const message = (page, text) => page.locator("article", { hasText: text });
const coinsShown = (page, text, coins) =>
  message(page, text).frameLocator("iframe").getByText(`${coins} coins`).waitFor();

/** Returns a stage with messages that are far out of view. */
async function openLongStory() {
  const chat = await world.play(sample("ferry-of-ash.json"));
  await chat.say("I pay.", pay("First toll."));
  for (let turn = 0; turn < 6; turn++) await chat.say("I wait.", "Fog.\n\n".repeat(12));
  await chat.say("I pay again.", pay("Last toll."));
  const page = await chat.openStage();
  await coinsShown(page, "Last toll.", 10);
  return { chat, page };
}

test("what came into view while the proxy was away shows no update block, and is drawn once it is back", async () => {
  const { chat, page } = await openLongStory();
  await world.restart(async () => {
    const refused = page.waitForEvent("requestfailed", (request) => request.url().includes("/messages/"));
    await message(page, "First toll.").scrollIntoViewIfNeeded();
    await refused;
    assert.doesNotMatch(await page.locator("#story").textContent(), /UpdateVariable|_\.add|<body/);
  });
  await coinsShown(page, "First toll.", 11);
  await page.locator("#connection").waitFor({ state: "hidden" });
  await coinsShown(await chat.openStage(), "Last toll.", 10);
});

test("a message that the proxy fails to draw says why, until it is drawn", async () => {
  const chat = await world.play(card({}));
  const page = await world.open("about:blank");
  const json = { error: { type: "server_error", code: "sandbox_down", message: "The sandbox is down." } };
  await page.route("**/messages/*", (route) => route.fulfill({ status: 503, json }));
  await page.goto(await chat.stageUrl());
  await message(page, "cannot be shown in full. The sandbox is down.").waitFor();
  await page.unrouteAll();
  await page.locator(".problem").waitFor({ state: "detached" });
});

for (const [what, lost] of [
  ["its document", /\/frame(\?|$)/],
  ["our code", /\/files\/frame\/main\.js$/],
  ["a library", /\/libraries\/jquery\.js$/],
  ["the story's books", /\/content$/],
  ["the script itself", /\/script$/],
]) {
  test(`a frame that lost ${what} to a restart starts once the proxy is back`, async () => {
    const panel = frontend(`<p></p><script>getWorldbookNames(); $("p").text("Drawn")</script>`);
    const main = `$(() => eventOnButton("Go", () => toastr.info("Heard")));`;
    const chat = await world.play(card({ greetings: [panel], scripts: { main }, buttons: ["Go"] }));
    const page = await world.open("about:blank");
    await page.route(lost, (route) => route.abort());
    const failed = page.waitForEvent("requestfailed", (request) => lost.test(request.url()));
    await page.goto(await chat.stageUrl());
    await failed;
    await world.restart(() => page.unroute(lost));
    await page.frameLocator("article iframe").getByText("Drawn").waitFor();
    await page.locator("[data-script=main]", { hasText: "running" }).waitFor({ state: "attached" });
    await press(page, "Go");
    await page.getByText("Heard").waitFor();
    assert.deepEqual(await page.locator(".problem:visible").allTextContents(), []);
  });
}

test("a tab in the background follows, after another has taken the stream and after a restart", async () => {
  const chat = await world.play(card({}));
  const page = await chat.openStage();
  await message(page, "Hello.").waitFor();
  // A headless browser has no background.
  await page.evaluate(() => {
    Object.defineProperty(document, "hidden", { value: true });
    document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
  });
  const other = await page.context().newPage();
  await other.goto(await chat.stageUrl());
  await message(other, "Hello.").waitFor();
  await chat.say("Who is there?", "Heard from behind.");
  await message(page, "Heard from behind.").waitFor();
  await other.close();
  await world.restart();
  await chat.say("And now?", "Heard again.");
  await message(page, "Heard again.").waitFor();
});

/** Returns the stage of a chat whose first message asked for it. */
async function askForStageFirst() {
  const id = await world.add(card({ greetings: ["Morning.", "Dusk."] }));
  const chat = world.chatWith(id);
  const [, link] = /\((http\S+)\)/.exec(await chat.say("/rp stage"));
  const page = await world.open(link);
  await message(page, "Morning.").waitFor();
  return { chat, page };
}

test("/rp stage as a first message opens on the greeting, once, and the chat gets that too", async () => {
  const { chat, page } = await askForStageFirst();
  await message(await chat.openStage(), "Morning.").waitFor();
  assert.match(await chat.say("Hello.", "Welcome."), /Morning\.[^]*Welcome\./);
  assert.equal(world.prompt().split("Morning.").length, 2);
  await message(page, "Welcome.").waitFor();
  assert.equal(await page.locator("article").count(), 3);
});

test("a stage that was opened first follows a greeting that is then chosen in the chat", async () => {
  const { chat, page } = await askForStageFirst();
  await chat.say("/rp set hp 7");
  assert.match(await chat.say("/rp start 2"), /^Dusk\./);
  await chat.say("Hello.", "Welcome.");
  assert.doesNotMatch(world.prompt(), /Morning\./);
  await message(page, "Welcome.").waitFor();
  await eventually(async () => assert.equal(await page.locator("article").count(), 3));
  assert.equal((await chat.state()).stat_data.hp, 7);
});

test("a link that has ended with its key says so, in the visitor's language", async () => {
  const { key } = await world.admin("POST", "keys", { name: "phone" });
  const chat = world.chatWith(await world.add(card({})), key);
  await chat.say("/rp start");
  const link = await chat.stageUrl();
  const page = await world.open(link);
  await message(page, "Hello.").waitFor();
  await page.locator("#input").fill("Half a line");
  await world.admin("DELETE", "keys/phone");
  await page.getByRole("heading", { name: "This link does not open a story" }).waitFor();
  await page.getByText("was revoked or replaced. The story is still there.").waitFor();
  await page.getByText("Half a line").waitFor();
  assert.equal(await page.getByRole("textbox").count(), 0);
  await assertAccessible(page);

  const chinese = await world.open(link, { locale: "zh-CN", viewport: { width: 380, height: 700 } });
  await chinese.getByRole("heading", { name: "此链接打不开任何故事" }).waitFor();
  await assertAccessible(chinese);
});

test("only the proxy's own word makes a link dead, and not a tunnel's 404", async () => {
  const chat = await world.play(card({}));
  const page = await world.open("about:blank");
  await page.route(/\/(events|activity)$/, (route) => route.fulfill({ status: 404, body: "The tunnel is offline." }));
  await page.goto(await chat.stageUrl());
  await page.locator("#connection").waitFor();
  await page.unrouteAll();
  await message(page, "Hello.").waitFor();
});
