// A card's scripts on the stage.

import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { card, eventually, press, startWorld } from "./harness.js";
import { onGo, toasted } from "./stage-helpers.js";

const world = await startWorld({ opensDrawer: true });
afterEach(() => world.closePages());
after(() => world.stop());

const row = (page, name) => page.locator(`[data-script="${name}"]`);
const running = (page, name) => row(page, name).getByText("running").waitFor();

/** Opens a card with one script, and presses its button. */
async function pressGo(code, more = {}) {
  const chat = await world.play(card({ scripts: { main: onGo(code) }, buttons: ["Go"], ...more }));
  const page = await chat.openStage();
  await running(page, "main");
  await press(page, "Go");
  return { chat, page };
}

test("scripts start independently, and a failure shows its name and line", async () => {
  const scripts = {
    classic: "sloppy = 1;\n\nnoSuchFunction();",
    module: "export {};\nTavernHelper.importRawPreset();",
    computed: "await import('http://localhost:1/' + name)",
    fine: "await waitGlobalInitialized('Mvu');",
  };
  const page = await (await world.play(card({ scripts }))).openStage();
  await running(page, "fine");
  await row(page, "classic").getByText("Line 3: noSuchFunction is not defined").waitFor();
  await row(page, "module").getByText("Line 2: TavernHelper.importRawPreset is not supported").waitFor();
  await row(page, "computed").getByText("imports a computed address").waitFor();
});

test("a frame that never answers times out, and recovers if it does", async () => {
  const chat = await world.play(card({ scripts: { slow: "void 0;" } }));
  const page = await world.open("about:blank");
  await page.clock.install();
  const held = new Promise((resolve) => page.route("**/frame", resolve));
  await page.goto(await chat.stageUrl(), { waitUntil: "commit" });
  const route = await held;
  await page.clock.fastForward(15_001);
  await row(page, "slow").getByText("timed out").waitFor();
  await route.continue();
  await running(page, "slow");
});

test("a write by both copies of a script, in two tabs, counts once", async () => {
  const count = (name) => `updateVariablesWith((all) => ({ ...all, ${name}: (all.${name} ?? 0) + 1 }));`;
  const source = `$(() => { ${count("loads")} }); eventOn(tavern_events.MESSAGE_RECEIVED, () => { ${count("replies")} toastr.info("seen"); });
    eventOn(Mvu.events.VARIABLE_UPDATE_ENDED, (now) => { now.stat_data.hp = Math.max(45, now.stat_data.hp); }); ${onGo(count("clicks"))}`;
  const chat = await world.play(card({ scripts: { main: source }, buttons: ["Go"] }));
  const tabs = [await chat.openStage(), await chat.openStage()];
  for (const tab of tabs) await running(tab, "main");
  await chat.say("Hello.", "Ouch. _.add('hp', -30);");
  for (const tab of tabs) await toasted(tab, "seen");
  await press(tabs[0], "Go");
  await eventually(async () => assert.deepEqual((await chat.state()).scopes.chat, { loads: 1, replies: 1, clicks: 1 }));
  assert.equal((await chat.state()).stat_data.hp, 45);
});

test("scripts share a bus and settings, but no plain globals, variables or storage", async () => {
  const writer = `window.secret = 1; ${onGo(`replaceVariables({ own: 1 }, { type: "script" }); await localforage.setItem("k", "v");
    extension_settings.theme = "dark"; await saveSettingsDebounced(); await eventEmit("written", 7);`)}
    localforage.getItem("k").then((value) => toastr.info("writer has " + value + " " + getVariables({ type: "script" }).own));`;
  const reader = `const tell = async (heard) => toastr.info(JSON.stringify([heard, typeof secret, getVariables({ type: "script" }), await localforage.getItem("k"), extension_settings]));
    eventOn("written", tell); tell(0); replaceScriptButtons([]);`;
  const chat = await world.play(card({ scripts: { writer, reader }, buttons: ["Go"] }));
  const page = await chat.openStage();
  await Promise.all([running(page, "writer"), running(page, "reader")]);
  await press(page, "Go");
  await toasted(page, '[7,"undefined",{},null,{}]');
  await page.reload();
  await toasted(page, "writer has v 1");
  await toasted(page, '[0,"undefined",{},null,{"theme":"dark"}]');
  await toasted(await (await world.play(card({ scripts: { reader } }))).openStage(), '[0,"undefined",{},null,{}]');
});

test("global, preset and character scripts with one id stay apart", async () => {
  const script = (owner) => ({
    type: "script",
    id: "same",
    name: owner,
    enabled: true,
    content: `toastr.info(getScriptId() + getVariables({ type: "script" }).of);`,
    data: { of: owner },
  });
  const character = card({});
  character.data.extensions = { TavernHelper_scripts: [{ type: "script", value: script("card") }] };
  const preset = { prompts: [], extensions: { tavern_helper: { scripts: [script("preset")] } } };
  await world.admin("PUT", "profiles/three", {
    card: await world.add(character),
    preset: await world.add(preset),
    scripts: [await world.add(script("global"))],
  });
  const chat = world.chatWith("three");
  await chat.say("/rp start");
  const page = await chat.openStage();
  await Promise.all(["card", "preset", "global"].map((owner) => toasted(page, `same${owner}`)));
});

test("scripts read, rewrite, add and delete messages", async () => {
  const { chat, page } = await pressGo(`
    await createChatMessages([{ role: "user", message: "DOOMED" }, { role: "assistant", message: "DRAFT" }]);
    await setChatMessages([{ message_id: -1, message: getChatMessages(-1)[0].message + " REVISED" }]);
    await deleteChatMessages([1]);
    toastr.info("last is " + getLastMessageId());`);
  await toasted(page, "last is 1");
  await chat.say("Hello.");
  assert.match(world.prompt(), /DRAFT REVISED/);
  assert.doesNotMatch(world.prompt(), /DOOMED/);
});

test("what a script draws on a message shows there and takes clicks", async () => {
  const source = `$("#chat", parent.document).children(".mes").each((_, node) => {
    const drawn = $("<button>Count 0</button>").on("click", () => drawn.text("Count 1"));
    retrieveDisplayedMessage(Number(node.getAttribute("mesid"))).append(drawn);
  });`;
  const page = await (await world.play(card({ scripts: { source } }))).openStage();
  await page.frameLocator("article iframe").getByText("Count 0").click();
  await page.frameLocator("article iframe").getByText("Count 1").waitFor();
  await page.locator("article").getByText("Hello.").waitFor();
});

test("books, rules and script trees are written for the Session alone", async () => {
  const code = `const { primary } = getCharWorldbookNames("current");
    await setLorebookEntries(primary, (await getLorebookEntries(primary)).filter(({ comment }) => comment === "Secret").map(({ uid }) => ({ uid, enabled: true })));
    await createWorldbookEntries(primary, [{ name: "New", content: "ADDED-LORE" }]);
    await updateTavernRegexesWith((rules) => rules.map((rule) => ({ ...rule, enabled: true })), { type: "character" });
    await updateScriptTreesWith((trees) => [...trees, { type: "script", id: "n", name: "added", enabled: true, content: "void 0" }], { type: "character" });`;
  const entries = [{ comment: "Secret", content: "SECRET-LORE", constant: true, enabled: false }];
  const rules = [{ findRegex: "apple", replaceString: "PEAR", placement: [1], promptOnly: true, disabled: true }];
  const { chat, page } = await pressGo(code, { entries, rules });
  await running(page, "added");
  await chat.say("An apple.");
  for (const wanted of [/SECRET-LORE/, /ADDED-LORE/, /An PEAR/]) assert.match(world.prompt(), wanted);
  await world.chatWith(chat.model).say("An apple.");
  assert.doesNotMatch(world.prompt(), /-LORE|PEAR/);
});

test("an injection reaches the prompt once, with the stage open", async () => {
  const chat = await world.play(
    card({
      scripts: {
        main: `injectPrompts([{ id: "i", position: "in_chat", depth: 0, role: "system", content: "INJECTED" }]);`,
      },
    }),
  );
  await running(await chat.openStage(), "main");
  await chat.say("Hello.");
  assert.equal(world.prompt().split("INJECTED").length, 2);
});

test("a script asks by popups, and pipes the answer through slash commands", async () => {
  const { page } =
    await pressGo(`const name = await SillyTavern.callGenericPopup("<b>Your name?</b>", SillyTavern.POPUP_TYPE.INPUT);
    await triggerSlash('/buttons labels=["Left","Right"] Which way, ' + name + '? | /send I go {{pipe}}. | /trigger');
    await triggerSlash("/nosuch").catch((error) => triggerSlash("/echo " + error.message));`);
  await page.getByLabel("Your answer").fill("Wren");
  await press(page, "OK");
  await page.getByText("Which way, Wren?").waitFor();
  await press(page, "Right");
  await toasted(page, "/nosuch is not supported");
  assert.match(world.prompt(), /I go Right\./);
});

test("a script's phone opens, and its item in the extension menu sends through the send box", async () => {
  const source = `$("#extensionsMenu").append($("<div>Quick move</div>").on("click", () => { $("#send_textarea").val("From the menu"); $("#send_but").click(); }));
    $("<button id='mobile-trigger-btn'>phone</button>").on("click", () => $("body").append("<p>Phone is open</p>")).appendTo("body");
    window.parent.__小手机脚本_loaded__ = true;`;
  const page = await (await world.play(card({ scripts: { main: source } }))).openStage();
  await press(page, "Phone");
  await page.frameLocator(".window iframe").getByText("Phone is open").waitFor();
  await page.frameLocator(".window iframe").getByText("Quick move").click();
  await eventually(() => assert.match(world.prompt(), /From the menu/));
});

test("generation and model lists each need the player's approval", async () => {
  const { page } = await pressGo(`const tell = (work) => work.then(toastr.info, (error) => toastr.info(error.message));
    await tell(generate({ user_input: "REFUSED" }));
    await tell(generateRaw({ user_input: "RAW", ordered_prompts: [{ role: "system", content: "ALONE" }, "user_input"] }));
    await tell(generate({ user_input: "IN-STORY" }));
    await tell(getModelList());`);
  const before = world.upstream.requests.length;
  world.upstream.replies.push("Raw answer", "Story answer");
  await press(page, "Cancel");
  await toasted(page, "You did not allow it.");
  await press(page, "Allow on this visit");
  await toasted(page, "Story answer");
  const [raw, inStory, ...more] = world.upstream.requests
    .slice(before)
    .map(({ messages }) => messages.map(({ content }) => content).join("|"));
  assert.deepEqual([raw, more], ["ALONE|RAW", []]);
  assert.match(inStory, /Hello\.\|IN-STORY/);
  await press(page, "Allow once");
  await toasted(page, "mock-model");
});

test("an import waits for its grant, is fetched once, is pinned, and restarts only its script", async () => {
  const { origin, files, hits } = world.outside;
  Object.assign(files, {
    "/a.js": "export { word } from './b.js';",
    "/b.js": "export const word = 'FIRST';",
    "/umd.js": "this.legacy = 'UMD';",
  });
  const main = `import { word } from "${origin}/a.js"; toastr.info(word); injectPrompts([{ id: "i", content: word }]);`;
  const scripts = {
    main,
    other: `import "${origin}/umd.js"; toastr.info(legacy);`,
    bystander: `toastr.info("bystander started");`,
  };
  const chat = await world.play(card({ scripts }));
  const tabs = [await chat.openStage(), await chat.openStage()];
  await row(tabs[0], "main").getByText("has not been approved").waitFor();
  const bystander = await tabs[0].locator("iframe[title=bystander]").elementHandle();
  assert.deepEqual(hits, []);

  const approve = (script) => world.approve(chat.model, { script, class: "script", origin });
  await approve("main");
  for (const tab of tabs) await running(tab, "main");
  assert.deepEqual(hits, ["/a.js", "/b.js"]);
  assert.ok(await bystander.evaluate((frame) => frame.isConnected));
  await row(tabs[0], "other").getByText("has not been approved").waitFor();

  files["/b.js"] = "export const word = 'SECOND';";
  await chat.say("Hello.");
  assert.match(world.prompt(), /FIRST/);
  await approve("other");
  await toasted(tabs[0], "UMD");
});

test("the fetcher refuses big modules, unapproved redirects and, by default, private addresses", async () => {
  const guarded = await startWorld({ allowsPrivateImports: false, opensDrawer: true });
  world.outside.files["/big.js"] = " ".repeat(9 << 20);
  world.outside.files["/moved.js"] = (response) =>
    response.writeHead(302, { location: `${guarded.outside.origin}/a.js` }).end();
  const cases = [
    [world, "big.js", "over the limit"],
    [world, "moved.js", `redirects to ${guarded.outside.origin}`],
    [guarded, "a.js", "not public"],
  ];
  try {
    for (const [own, file, reason] of cases) {
      const chat = await own.play(card({ scripts: { main: `import "${own.outside.origin}/${file}";` } }));
      await own.approve(chat.model, { script: "main", class: "script", origin: own.outside.origin });
      await row(await chat.openStage(), "main")
        .getByText(reason)
        .waitFor();
    }
    assert.deepEqual(guarded.outside.hits, []);
  } finally {
    await guarded.stop();
  }
});

test("a site that a script embeds keeps its origin, and the script still has none", async () => {
  const { origin, files, hits } = world.outside;
  files["/site"] = (response) =>
    response.writeHead(200, { "content-type": "text/html" }).end(`<script>parent.postMessage(origin, "*")</script>`);
  const embed = `const tried = (read) => { try { return read(); } catch { return "refused"; } };
    const seen = [origin, tried(() => frames.top.document), tried(() => frames.top[0].document)];
    addEventListener("message", ({ data }) => toastr.info([data, ...seen].join(" ")));
    $("<iframe>").attr("src", "${origin}/site").appendTo("body");
    eventOnButton("Leave", () => (location.href = "${origin.replace("https", "http")}/leak"));`;
  const chat = await world.play(card({ scripts: { embed }, buttons: ["Leave"] }));
  const page = await chat.openStage();
  await page.locator("#requests", { hasText: origin }).waitFor();
  assert.ok(!hits.includes("/site"));
  await world.approve(chat.model, { script: "embed", class: "frame", origin });
  await page.getByText(`${origin} null refused refused`).waitFor();
  const refusal = page.waitForEvent("console", (message) => message.text().includes("frame-src data:"));
  await page.getByRole("button", { name: "Leave" }).click();
  await refusal;
});
