// A press on a card's button does its work once, or the player is told why it did not.

import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { card, frontend, gate, press, startWorld } from "./harness.js";
import { toasted } from "./stage-helpers.js";

const world = await startWorld();
afterEach(() => world.closePages());
after(() => world.stop());

const SEND = `triggerSlash("/send I knock. | /trigger")`;
const hasStatus = (page, status) =>
  page.locator("[data-script=main] .badge", { hasText: status }).waitFor({ state: "attached" });
const problemsShown = (page) => page.locator(".problem:visible, .toast, #note:visible").allTextContents();
const panelOf = (page) => page.frameLocator("article iframe").first();
const inPanel = (code) => ({
  greetings: [
    frontend(`<button id="knock">Knock</button><script>$("#knock").on("click", async () => { ${code} })</script>`),
  ],
});

async function open(parts, options) {
  const page = await (await world.play(card(parts))).openStage(options);
  if (parts.greetings) await page.locator("article iframe[data-state=ready]").waitFor();
  return page;
}

const KNOCKERS = {
  "a panel's button": [inPanel(`try { await ${SEND} } catch { toastr.error("Could not send") }`), panelOf],
  "a panel's button that uses the send box": [
    inPanel(`$("#send_textarea").val("I knock."); $("#send_but").click()`),
    panelOf,
  ],
  "a script's button": [
    { scripts: { main: `eventOnButton("Knock", () => ${SEND});` }, buttons: ["Knock"] },
    (page) => page,
  ],
  "a button that a script drew": [
    {
      scripts: { main: `retrieveDisplayedMessage(0).append($("<button>Knock</button>").on("click", () => ${SEND}));` },
    },
    panelOf,
  ],
};

for (const [name, [parts, holderIn]] of Object.entries(KNOCKERS)) {
  test(`a double click on ${name} plays one turn, and shows no failure`, async () => {
    const page = await open(parts);
    if (parts.scripts) await hasStatus(page, "running");
    const reply = gate();
    world.upstream.replies.push([reply.opened, "It opens."]);
    await holderIn(page).getByRole("button", { name: "Knock" }).dblclick({ delay: 40 });
    reply.open();
    await page.locator("article:not(.draft)", { hasText: "It opens." }).waitFor();
    assert.equal(await page.locator("article.user").count(), 1);
    assert.deepEqual(await problemsShown(page), []);
    assert.equal(await page.locator("#input").inputValue(), "");
    if (parts.scripts) await hasStatus(page, "running");
  });
}

test("both halves of a double click reach a card that counts them", async () => {
  const page = await open(inPanel(`$("#knock").text("Knocked " + (window.count = (window.count ?? 0) + 1))`));
  await panelOf(page).getByRole("button").dblclick();
  await panelOf(page).getByText("Knocked 2").waitFor();
});

test("a press while a reply is being written is asked to wait, and the card has not failed", async () => {
  const page = await open(inPanel(`await ${SEND}`));
  const reply = gate();
  world.upstream.replies.push(["It creaks", reply.opened, " open."]);
  await press(panelOf(page), "Knock");
  await page.getByText("It creaks").waitFor();
  await press(panelOf(page), "Knock");
  await toasted(page, "A reply is still being written.");
  reply.open();
  await page.getByText("It creaks open.").waitFor();
  assert.equal(await page.locator(".problem:visible").count(), 0);
  assert.equal(await page.locator("article.user").count(), 1);
});

for (const [what, main, status, words] of [
  ["failed as it started", "\nnoSuchFunction();", "failed", "“main” failed. Line 2: noSuchFunction is not defined"],
  [
    "fails at the press",
    `eventOnButton("Go", () => TavernHelper.importRawChat());`,
    "running",
    "importRawChat is not supported",
  ],
  ["may not start", `import "${world.outside.origin}/a.js";`, "blocked", "It cannot start."],
  ["does not listen for it", "void 0;", "running", "does nothing with this button"],
]) {
  test(`the button of a script that ${what} says so`, async () => {
    const page = await open({ scripts: { main }, buttons: ["Go"] });
    await hasStatus(page, status);
    await press(page, "Go");
    await toasted(page, words);
  });
}

test("the button of a script that has yet to start says so", async () => {
  const chat = await world.play(card({ scripts: { main: "void 0;" }, buttons: ["Go"] }));
  const page = await world.open("about:blank");
  await page.route("**/script", () => {});
  await page.goto(await chat.stageUrl());
  await press(page, "Go");
  await toasted(page, "is still starting");
});

test("a script's questions and failures are in the page's language", async () => {
  const main = `eventOnButton("Go", async () => {
    toastr.info("answer " + await SillyTavern.callGenericPopup("Sure?", SillyTavern.POPUP_TYPE.CONFIRM));
    await triggerSlash("/nosuch");
  });`;
  const page = await open({ scripts: { main }, buttons: ["Go"] }, { locale: "zh-CN" });
  await hasStatus(page, "运行中");
  await press(page, "Go");
  await press(page.getByRole("dialog"), "否");
  await toasted(page, "answer 0");
  await toasted(page, "这里不支持 /nosuch。");
});
