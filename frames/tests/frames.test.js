// What real cards lean on in their frames: moving drawings, pictures, questions, events, templates and shared globals.

import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { card, eventually, frontend, gate, press, startWorld, tap } from "./harness.js";
import { onGo, toasted } from "./stage-helpers.js";

const world = await startWorld({ opensDrawer: true });
afterEach(() => world.closePages());
after(() => world.stop());

const PIXEL = `<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"></svg>`;
const servePixel = (response) => response.writeHead(200, { "content-type": "image/svg+xml" }).end(PIXEL);

/** Opens the stage of a card, once all its scripts run. The first of them has a button, Go. */
async function open(parts) {
  const content = card(parts);
  const { scripts } = content.data.extensions.tavern_helper;
  if (scripts.length > 0) scripts[0].button.buttons = [{ name: "Go" }];
  const chat = await world.play(content);
  const page = await chat.openStage();
  for (const { name } of scripts) await page.locator(`[data-script="${name}"]`).getByText("running").waitFor();
  return { chat, page };
}

async function pictureLoads(page) {
  const width = () =>
    page
      .frameLocator("article iframe")
      .locator("img")
      .evaluate((image) => image.naturalWidth);
  await eventually(async () => assert.equal(await width(), 7));
}

test("a button in a drawing that moves takes a click that is held", async () => {
  const main = `const gauge = $("<p>0</p>");
    const timer = setInterval(() => gauge.text(Number(gauge.text()) + 1), 15);
    const stop = $("<button>Off the heat</button>").on("click", () => { clearInterval(timer); toastr.info("stopped"); });
    retrieveDisplayedMessage(0).append(gauge, stop);`;
  const { page } = await open({ scripts: { main } });
  await press(page.frameLocator("article iframe"), "Off the heat");
  await toasted(page, "stopped");
});

test("a Markdown picture loads once its origin is approved", async () => {
  const { origin, files } = world.outside;
  files["/map.svg"] = servePixel;
  const { chat, page } = await open({ greetings: [`Look. ![A map](${origin}/map.svg)`] });
  await page.locator("#requests", { hasText: origin }).waitFor();
  await world.approve(chat.model, { class: "image", origin });
  await pictureLoads(page);
});

test("an origin that a picture or an import is redirected to can be approved", async () => {
  const { origin, files } = world.outside;
  const mirror = await world.outside.startMirror();
  after(() => mirror.server.close());
  Object.assign(mirror.files, { "/map.svg": servePixel, "/a.js": "export const word = 'MOVED';" });
  for (const name of ["map.svg", "a.js"])
    files[`/old/${name}`] = (response) => response.writeHead(302, { location: `${mirror.origin}/${name}` }).end();
  const main = `import { word } from "${origin}/old/a.js"; toastr.info(word);`;
  const chat = await world.play(card({ greetings: [`![A map](${origin}/old/map.svg)`], scripts: { main } }));
  await world.approve(chat.model, { class: "image", origin });
  await world.approve(chat.model, { script: "main", class: "script", origin });
  const page = await chat.openStage();
  await page.locator("#requests", { hasText: mirror.origin }).waitFor();
  await page.locator("[data-script=main]", { hasText: mirror.origin }).waitFor();
  assert.deepEqual(mirror.hits, []);

  const { grants } = await world.admin("GET", `library/${chat.model}/grants`);
  const offered = grants.filter((grant) => grant.origin === mirror.origin);
  assert.deepEqual(offered.map((grant) => grant.class).sort(), ["image", "script"]);
  for (const grant of offered) await world.approve(chat.model, grant);
  await toasted(page, "MOVED");
  await pictureLoads(page);
});

test("confirm and prompt ask the player, and a call that is not supported says so", async () => {
  const body = `<button onclick="if (confirm('Burn it?')) alert('Burnt by ' + (prompt('Who?') ?? 'nobody'))">Burn</button>
    <button onclick="try { TavernHelper.importRawChat() } catch (error) { console.error(error) }">Import</button>`;
  const { page } = await open({ greetings: [frontend(body)] });
  const panel = page.frameLocator("article iframe");
  await press(panel, "Burn");
  await press(page.getByRole("dialog").filter({ hasText: "Burn it?" }), "OK");
  await page.getByLabel("Your answer").fill("the cook");
  await press(page, "OK");
  await toasted(page, "Burnt by the cook");
  await tap(panel.getByText("Import"));
  await page.locator(".problem", { hasText: "TavernHelper.importRawChat is not supported" }).waitFor();
});

test("a listener's write counts once, however late it comes", async () => {
  const count = `updateVariablesWith((all) => ({ ...all, replies: (all.replies ?? 0) + 1 }));`;
  const main = `eventOn(tavern_events.MESSAGE_RECEIVED, async () => {
      await getWorldbook("Book");
      setTimeout(() => { ${count} toastr.info("counted"); }, 300);
    });
    ${onGo(`insertOrAssignVariables({ clicked: true });`)}`;
  const { chat, page } = await open({ scripts: { main } });
  await chat.say("Hello.");
  await toasted(page, "counted");
  await press(page, "Go");
  await eventually(async () => assert.deepEqual((await chat.state()).scopes.chat, { replies: 1, clicked: true }));
});

test("other scripts hear that a book has changed", async () => {
  const writer = onGo(`await createWorldbookEntries("Book", [{ name: "New" }]);`);
  const reader = `eventOn(tavern_events.WORLDINFO_UPDATED, (name, { entries }) => toastr.info(name + " has " + Object.keys(entries).length));`;
  const { page } = await open({ scripts: { writer, reader } });
  await press(page, "Go");
  await toasted(page, "Book has 2");
});

test("a script that switches lore by the greeting does so for one chosen on the stage", async () => {
  const main = `$(async () => {
    const [{ swipe_id }] = getChatMessages(0, { include_swipes: true });
    await updateWorldbookWith("Book", (all) => all.map((entry) => (entry.name === "Night" ? { ...entry, enabled: swipe_id === 1 } : entry)));
  });`;
  const entries = [{ comment: "Night", content: "NIGHT-LORE", constant: true, enabled: false }];
  const { chat, page } = await open({ greetings: ["Morning.", "Dusk."], scripts: { main }, entries });
  await press(page, "Next swipe");
  await page.getByText("Dusk.").waitFor();
  await chat.say("Hello.");
  assert.match(world.prompt(), /NIGHT-LORE/);
});

test("a global that one script shares can be read and called by another", async () => {
  const user = onGo(
    `const dice = await waitGlobalInitialized("Dice"); toastr.info(dice.sides + " " + (await dice.roll(2)) + " " + parent.plain);`,
  );
  const owner = `initializeGlobal("Dice", { sides: 6, roll(count) { return count * this.sides; } }); parent.plain = "set";`;
  const { page } = await open({ scripts: { user, owner } });
  await press(page, "Go");
  await toasted(page, "6 12 set");
});

test("a call to a shared function fails when its script stops before it has answered", async () => {
  const user =
    onGo(`const answer = (await waitGlobalInitialized("Dice")).roll().catch((error) => toastr.info(error.message));
    await updateScriptTreesWith((trees) => trees.filter(({ name }) => name !== "owner"), { type: "character" });
    await answer;`);
  const owner = `initializeGlobal("Dice", { roll: () => new Promise(() => {}) });`;
  const { page } = await open({ scripts: { user, owner } });
  await press(page, "Go");
  await toasted(page, "The script that shared “Dice” has stopped.");
});

test("a script runs templates and macros of its own", async () => {
  const main = `registerMacroLike(/{{shout::(.*?)}}/g, (_, __, word) => word.toUpperCase());
    ${onGo(`toastr.info(await EjsTemplate.evalTemplate("<% setvar('stat_data.hp', 9) %><%= getvar('stat_data.hp') + more %>", { more: 1 }) + substitudeMacros(" {{shout::hp}}"));`)}`;
  const { chat, page } = await open({ scripts: { main } });
  await press(page, "Go");
  await toasted(page, "10 HP");
  assert.equal((await chat.state()).stat_data.hp, 9);
});

test("generate takes overrides, and its stream events come as the model writes", async () => {
  const overrides = `{ char_description: "OTHER-FACE", world_info_before: "OTHER-LORE", chat_history: { prompts: [{ role: "user", content: "OTHER-PAST" }] } }`;
  const main = `eventOn(iframe_events.STREAM_TOKEN_RECEIVED_FULLY, (text) => toastr.info("so far " + text));
    ${onGo(`toastr.info("all " + await generate({ user_input: "ASKED", should_stream: true, overrides: ${overrides} }));`)}`;
  const entries = [{ content: "OWN-LORE", constant: true, enabled: true, position: "before_char" }];
  const { chat, page } = await open({ scripts: { main }, entries });
  const rest = gate();
  world.upstream.replies.push(["One, ", rest.opened, "two."]);
  await press(page, "Go");
  await press(page, "Allow once");
  await toasted(page, "so far One,");
  rest.open();
  await toasted(page, "all One, two.");
  for (const wanted of [/OTHER-FACE/, /OTHER-LORE/, /OTHER-PAST[^]*ASKED/]) assert.match(world.prompt(), wanted);
  assert.doesNotMatch(world.prompt(), /OWN-LORE|Hello\./);

  await chat.say("And now?");
  assert.match(world.prompt(), /OWN-LORE/);
  assert.doesNotMatch(world.prompt(), /OTHER-/);
});
