// The stage as a place to read.

import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { assertAccessible } from "./accessibility.js";
import { card, eventually, frontend, gate, press, sample, startWorld, tap } from "./harness.js";
import { PHONE, assertFits, box, hurt, idle, message, shows, withDetails, withPortrait } from "./stage-helpers.js";

const world = await startWorld();
afterEach(() => world.closePages());
after(() => world.stop());

async function stageOf(content, options) {
  const chat = await world.play(content);
  const page = await chat.openStage(options);
  await page.locator("article").first().waitFor();
  return { chat, page };
}

async function enter(page, line, reply) {
  if (reply) world.upstream.replies.push(reply);
  await box(page).fill(line);
  await box(page).press("Enter");
}

test("a reply streams as Markdown without its update, and stays where it is when it is stored", async () => {
  const { page } = await stageOf(card({}));
  const [middle, end] = [gate(), gate()];
  const rest = hurt('s.* "Who is **there**?"\n\n- A bell\n- 「铃声」', 3);
  await enter(page, "I knock.", [
    "<story>\nThe door.\nOak.\n</story>\n\nDust.\n\n*It creak",
    middle.opened,
    rest,
    end.opened,
  ]);
  await page.locator(".draft em", { hasText: "It creak" }).waitFor();
  const first = await page.locator(".draft p").first().elementHandle();
  middle.open();
  await page.locator(".draft li .dialogue", { hasText: "「铃声」" }).waitFor();
  assert.ok(await first.evaluate((paragraph) => paragraph.isConnected), "a finished paragraph was drawn again");

  const look = () =>
    page
      .locator("article:has-text('The door.') .content :is(p, li, em, strong, .dialogue)")
      .evaluateAll((all) => all.map((each) => [each.textContent, each.getBoundingClientRect().toJSON()]));
  const streamed = await look();
  assert.doesNotMatch(await page.locator("#story").innerText(), /Update|_\.add|\*/);
  await page.evaluate(() => {
    const story = document.querySelector("#story");
    globalThis.texts = new Set();
    new MutationObserver(() => globalThis.texts.add(story.textContent.replace(/\s|Reasoning/g, ""))).observe(story, {
      childList: true,
      subtree: true,
    });
  });
  end.open();
  await eventually(async () => assert.ok(await first.evaluate((paragraph) => !paragraph.isConnected)));
  await idle(page);
  assert.deepEqual(await look(), streamed);
  assert.equal(await page.evaluate(() => globalThis.texts.size), 1, "the reply vanished or doubled for a moment");
});

test("a stream sends each part of a reply once, and a page that opens meanwhile has all of it", async () => {
  const { chat, page } = await stageOf(card({}));
  await page.evaluate(() => {
    globalThis.sent = "";
    const stream = new EventSource(`${location.pathname}/events`);
    stream.onmessage = ({ data }) => (globalThis.sent += JSON.parse(data).draft?.reply ?? "");
  });
  const sent = (text) => eventually(async () => assert.equal(await page.evaluate(() => globalThis.sent), text));
  const [middle, end] = [gate(), gate()];
  await enter(page, "Well?", ["雨停了。", middle.opened, "Go now.", end.opened]);
  await sent("雨停了。");
  const late = await chat.openStage();
  await late.locator(".draft", { hasText: "雨停了。" }).waitFor();
  middle.open();
  await sent("雨停了。Go now.");
  for (const tab of [page, late]) await tab.locator(".draft p", { hasText: /^雨停了。Go now\.$/ }).waitFor();
  end.open();
  await idle(page);
});

test("dialogue is set off in a message with HTML too, but not inside the card's own elements", async () => {
  const { page } = await stageOf(card({ greetings: ['"Spoken," she says.\n\n<div>"A sign"</div>'] }));
  const frame = page.frameLocator("article iframe");
  const colour = (locator) => locator.evaluate((element) => getComputedStyle(element).color);
  assert.notEqual(await colour(frame.locator(".dialogue")), await colour(frame.locator("p")));
  assert.deepEqual(await frame.locator(".dialogue").allTextContents(), ['"Spoken,"']);
});

test("reasoning shows while it streams, folds away for the story, and outlives a reload", async () => {
  const { page } = await stageOf(card({}));
  const [thought, end] = [gate(), gate()];
  await enter(page, "Well?", [{ reasoning: "She would <b>lie</b>." }, thought.opened, "Yes.", end.opened]);
  await page.getByText("She would <b>lie</b>.").waitFor();
  await page.getByText("Thinking…").waitFor();
  await assertAccessible(page);
  thought.open();
  await page.getByText("She would").waitFor({ state: "hidden" });
  end.open();
  await idle(page);
  await enter(page, "And?", "<think>In tags.</think>No.");
  await shows(page, ["Hello.", "Well?", "Yes.", "And?", "No."]);
  assert.doesNotMatch(world.prompt(), /She would/);

  await page.reload();
  for (const [reply, reasoning] of [
    ["Yes.", "She would <b>lie</b>."],
    ["No.", "In tags."],
  ]) {
    await tap(message(page, reply).getByText("Reasoning"));
    await page.getByText(reasoning).waitFor();
  }
});

test("a reader who scrolls up is left there, and can jump to the latest", async () => {
  const { page } = await stageOf(card({ greetings: ["A long way.\n\n".repeat(60)] }));
  const more = gate();
  await enter(page, "On.", ["First.", more.opened, `${"\n\nMore.".repeat(30)}\n\nLast.`]);
  await page.getByText("First.").waitFor();
  assert.ok(await page.locator("#latest").isHidden());
  const top = () => page.locator("#scroller").evaluate((scroller) => scroller.scrollTop);
  const atEnd = await top();
  await page.locator("#scroller").hover();
  await page.mouse.wheel(0, -50);
  await eventually(async () => assert.equal(await top(), atEnd - 50));
  more.open();
  await message(page, "Last.").waitFor();
  assert.equal(await top(), atEnd - 50);
  await press(page, "Jump to the latest");
  await page.locator("#latest").waitFor({ state: "hidden" });
  const { y } = await page.getByText("Last.").boundingBox();
  assert.ok(y > 0 && y < page.viewportSize().height);
});

test("a sign shows until a panel does", async () => {
  const late = gate();
  world.outside.files["/late.js"] = (response) => late.opened.then(() => response.end(""));
  const panel = frontend(`<script src="${world.outside.origin}/late.js"></script><p>Status</p>`);
  const id = await world.add(card({ greetings: [panel] }));
  await world.approve(id, { class: "script", origin: world.outside.origin });
  const chat = world.chatWith(id);
  await chat.say("/rp start");
  const page = await chat.openStage();
  await page.locator(".section").getByText("Loading a panel…").waitFor();
  late.open();
  await page.frameLocator("iframe").getByText("Status").waitFor();
  await page.getByText("Loading a panel…").waitFor({ state: "hidden" });
});

test("variables and approvals wait in the drawer, which stays as the player left it", async () => {
  const { page } = await stageOf(card({ greetings: [frontend(`<img src="${world.outside.origin}/map.png">Map`)] }));
  await page.getByText("Part of this panel was blocked").waitFor();
  assert.doesNotMatch(await page.locator("body").innerText(), /hp|https:|approv/i);
  await withDetails(page);
  await page.locator("#requests", { hasText: "Pictures, for the card" }).waitFor();
  await assertAccessible(page);
  await page.reload();
  await page.locator("#state", { hasText: "50" }).waitFor();
  await page.locator("#state summary").press("Escape");
  await page.locator("#side").waitFor({ state: "hidden" });
});

test("the portrait stands beside the story or behind it, as the player chooses", async () => {
  const { page } = await stageOf(withPortrait(card({})));
  assert.equal((await page.locator("#portrait").boundingBox()).height, page.viewportSize().height);
  await (await withDetails(page)).getByLabel("Portrait").selectOption("Behind the story");
  await page.reload();
  await page.locator("#backdrop").waitFor();
  assert.ok(await page.locator("#portrait").isHidden());
  await page.getByLabel("Portrait").selectOption("Not shown");
  await page.locator("#backdrop").waitFor({ state: "hidden" });
});

test("commands' answers and notices are drawn as Markdown", async () => {
  const { page } = await stageOf(card({}));
  await enter(page, "/rp help");
  await page.locator("#note code").first().waitFor();
  assert.doesNotMatch(await page.locator("#note").innerText(), /`/);
  for (const [line, reply] of [
    ["/rp set nothing 1"],
    ["/rp next Nobody"],
    ["Up.", "So.<update>_.add('no.path', 1);</update>"],
  ]) {
    await press(page, "Dismiss");
    await enter(page, line, reply);
    await page.locator("#note").waitFor();
    assert.doesNotMatch(await page.locator("#note").innerText(), /[`*]/);
  }
});

test("Enter sends, the arrows swipe, and up edits the last line", async () => {
  const { page } = await stageOf(card({ greetings: ["Morning.", "Night."] }));
  await box(page).press("ArrowRight");
  await shows(page, ["Night."]);
  await box(page).pressSequentially("One");
  await box(page).press("ArrowLeft");
  await box(page).press("End");
  await box(page).press("Shift+Enter");
  await box(page).pressSequentially("two");
  await box(page).dispatchEvent("keydown", { key: "Enter", keyCode: 229 });
  assert.equal(await box(page).inputValue(), "One\ntwo");
  world.upstream.replies.push("Three.");
  await box(page).press("Enter");
  await shows(page, ["Night.", "One\ntwo", "Three."]);

  await box(page).press("ArrowUp");
  await page.getByLabel("Message text").fill("Four");
  await page.keyboard.press("Control+Enter");
  await shows(page, ["Night.", "Four", "Three."]);
  await press(page, "Greetings");
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("Enter");
  await shows(page, ["Morning."]);
});

test("the stage follows the browser's language, and a switch changes it in place", async () => {
  const { page } = await stageOf(card({ greetings: ["早。", "晚安。"] }), { ...PHONE, locale: "zh-CN" });
  await enter(page, "/rp help");
  await page.locator("#note", { hasText: /\p{Script=Han}{4}/u }).waitFor();
  await press(page, "关闭提示");
  await box(page).fill("写到一半");
  await press(page, "详情");
  const words = await page.evaluate(() => {
    const labels = [...document.querySelectorAll("[aria-label], [title]")].flatMap((each) => [
      each.ariaLabel,
      each.title,
    ]);
    return [document.body.textContent, ...labels].join(" ");
  });
  assert.doesNotMatch(words.replace(/Card|English|\/rp help/g, ""), /[a-z]{3}/i);

  await page.getByLabel("语言").selectOption("en");
  await press(page, "Details");
  for (const name of ["Send", "Edit", "Choose a greeting"]) await page.getByRole("button", { name }).waitFor();
  assert.equal(await page.getByLabel("Your message").inputValue(), "写到一半");
  const asking = page.waitForRequest(/actions/);
  await enter(page, "/rp help");
  assert.equal((await asking).headers()["accept-language"], "en");
});

test("the stage is accessible and fits, on a desktop and on a phone", async () => {
  const chat = await world.play(withPortrait(sample("ferry-of-ash.json")));
  await chat.say("I pay.", `<think>Hm.</think>"Sit," *he says.* ${"Long".repeat(40)}\n\n| a | b |\n|-|-|\n| 1 | 2 |`);
  await chat.regenerate(`"Stand," *he says.* ${"Long".repeat(40)}`);
  for (const options of [{}, { ...PHONE, hasTouch: true, isMobile: true }]) {
    const page = await chat.openStage(options);
    await page.locator("article:last-of-type iframe[data-content=visible]").waitFor();
    await assertFits(page);
    await assertAccessible(page);
    await press(message(page, "I pay."), "Edit");
    await page.getByLabel("Message text").waitFor();
    await assertAccessible(page);
    await assertAccessible(await withDetails(page));
  }
});
