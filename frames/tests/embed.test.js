// A card's panel inside a chat client. The client is a page that frames and hears it as Open WebUI does.

import assert from "node:assert/strict";
import http from "node:http";
import { after, afterEach, test } from "node:test";
import { assertAccessible } from "./accessibility.js";
import { card, eventually, frontend, listen, press, sample, startWorld } from "./harness.js";
import { embedIn, pay } from "./stage-helpers.js";

const CLIENT = `<!doctype html><iframe sandbox="allow-scripts allow-popups allow-downloads" width="600"></iframe><script>
  const frame = document.querySelector("iframe");
  window.prompts = [];
  addEventListener("message", ({ source, data }) => {
    if (source !== frame.contentWindow) return;
    if (data.type === "iframe:height") frame.height = data.height;
    else prompts.push(data);
  });
  frame.src = location.hash.slice(1);
</script>`;

const world = await startWorld();
const client = http.createServer((_, response) => response.setHeader("content-type", "text/html").end(CLIENT));
const clientPort = await listen(client);
afterEach(() => world.closePages());
after(() => world.stop().then(() => client.close()));

const prompts = (page) => page.evaluate("prompts");

/** Starts a chat whose replies carry embeds. */
async function playEmbedded(content) {
  const id = await world.add(content);
  await world.admin("PUT", `profiles/${id}`, { card: id, render: "embed" });
  const chat = world.chatWith(id);
  return { chat, greeting: await chat.say("/rp start") };
}

async function show(reply) {
  const page = await world.open(`http://127.0.0.1:${clientPort}/#${embedIn(reply)}`);
  const shell = page.frameLocator("iframe");
  return { page, shell, panel: shell.frameLocator("iframe") };
}

test("each reply's panel keeps the state of that reply, and is as tall as the card draws it", async () => {
  const { chat, greeting } = await playEmbedded(sample("ferry-of-ash.json"));
  const replies = [greeting, await chat.say("I pay.", pay(2)), await chat.regenerate(pay(5))];
  for (const [index, coins] of ["12 coins", "10 coins", "7 coins"].entries()) {
    const { page, panel } = await show(replies[index]);
    await panel.getByText(coins).waitFor();
    const { height } = await panel.locator("main").boundingBox();
    await eventually(async () =>
      assert.equal(await page.locator("iframe").getAttribute("height"), `${Math.ceil(height)}`),
    );
  }
});

test("a button sends its line through the chat client", async () => {
  const { page, panel } = await show((await playEmbedded(sample("ferry-of-ash.json"))).greeting);
  const before = world.upstream.requests.length;
  await press(panel, "I trim the lantern.");
  const sent = { type: "input:prompt:submit", text: "I trim the lantern." };
  await eventually(async () => assert.deepEqual((await prompts(page)).at(-1), sent));
  assert.equal(world.upstream.requests.length, before);
});

test("a tracked card gets our panel, and a choice sends its line through the chat client", async () => {
  const id = await world.add({ name: "Guide", first_mes: "Hello." });
  await world.admin("PUT", `profiles/${id}`, { card: id, render: "embed", tracker: "scene", choices: 2 });
  const answer = { changes: { place: "The pass" }, choices: ["I wait.", "I climb."] };
  world.upstream.replies.push("Snow falls.", JSON.stringify(answer));
  const { page, shell } = await show(await world.chatWith(id).say("Where am I?"));
  await shell.getByRole("region").getByText("The pass").first().waitFor();
  await press(shell, "2 I climb.");
  await eventually(async () =>
    assert.deepEqual(await prompts(page), [{ type: "input:prompt:submit", text: "I climb." }]),
  );
});

test("a panel needs a click to touch the input box, and is told that it cannot write", async () => {
  const body = `<button onclick="triggerSlash('/setinput Clicked')">Fill</button>
    <button onclick="insertOrAssignVariables({ stat_data: { hp: 1 } }, { type: 'message' })">Cheat</button>
    <script>triggerSlash("/setinput Unasked").catch(() => {})</script>`;
  const { chat, greeting } = await playEmbedded(card({ greetings: [frontend(body)] }));
  const { page, shell, panel } = await show(greeting);
  // Playwright's own queries count as clicks in a frame, so the card's is left alone until it has started.
  await shell.locator("iframe[data-state=ready]").waitFor();
  await press(panel, "Fill");
  await eventually(async () => assert.deepEqual(await prompts(page), [{ type: "input:prompt", text: "Clicked" }]));
  await press(panel, "Cheat");
  await shell.getByText("/rp stage").waitFor();
  assert.equal((await chat.state()).stat_data.hp, 50);
});

test("a panel's question can be answered, though the client allows no forms", async () => {
  const body = `<button onclick="if (confirm('Sure?')) triggerSlash('/send Yes. | /trigger')">Go</button>`;
  const { page, shell, panel } = await show((await playEmbedded(card({ greetings: [frontend(body)] }))).greeting);
  await press(panel, "Go");
  await press(shell, "OK");
  await eventually(async () =>
    assert.deepEqual((await prompts(page)).at(-1), { type: "input:prompt:submit", text: "Yes." }),
  );
});

test("a double click sends one line", async () => {
  const body = `<button onclick="triggerSlash('/send Once. | /trigger')">Go</button>
    <button onclick="triggerSlash('/setinput Done')">Then</button>`;
  const { page, shell, panel } = await show((await playEmbedded(card({ greetings: [frontend(body)] }))).greeting);
  await shell.locator("iframe[data-state=ready]").waitFor();
  await panel.getByText("Go").dblclick({ delay: 40 });
  await press(panel, "Then");
  await eventually(async () => assert.equal((await prompts(page)).at(-1)?.text, "Done"));
  assert.equal((await prompts(page)).filter(({ type }) => type === "input:prompt:submit").length, 1);
});

test("a panel that the proxy did not answer for can be tried again, and is accessible", async () => {
  const { greeting } = await playEmbedded(sample("ferry-of-ash.json"));
  const page = await world.open("about:blank");
  await page.route("**/message", (route) => route.abort(), { times: 1 });
  await page.goto(embedIn(greeting));
  await page.getByText("The proxy does not answer.").waitFor();
  await assertAccessible(page);
  await press(page, "Try again");
  await page.frameLocator("iframe").getByText("12 coins").waitFor();
  await assertAccessible(page);
});

test("a panel whose link has ended says why that may be, in the visitor's language", async () => {
  const { chat, greeting } = await playEmbedded(sample("ferry-of-ash.json"));
  await world.admin("DELETE", `sessions/${chat.session}`);
  await (await show(greeting)).shell.getByText("its key was revoked or replaced, or its story was deleted").waitFor();
  const page = await world.open(embedIn(greeting), { locale: "zh-CN" });
  await page.getByText("此面板的链接已失效").waitFor();
  await assertAccessible(page);
});
