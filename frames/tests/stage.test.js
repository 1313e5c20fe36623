// A card's frontends on the stage.

import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { ADMIN_TOKEN, card, eventually, frontend, gate, sample, startWorld } from "./harness.js";
import { pay } from "./stage-helpers.js";

const world = await startWorld({ opensDrawer: true });
afterEach(() => world.closePages());
after(() => world.stop());

const lastFrame = (page) => page.locator("article:last-of-type iframe").last().contentFrame();

test("a status bar follows a regenerate", async () => {
  const chat = await world.play(sample("ferry-of-ash.json"));
  const link = /\[Open the stage\]\((.*)\)$/.exec(await chat.say("I pay.", pay(2)))[1];
  const page = await world.open(link);
  await lastFrame(page).getByText("10 coins").waitFor();
  await chat.regenerate(pay(5));
  await lastFrame(page).getByText("7 coins").waitFor();
  await page.frameLocator("iframe").first().getByText("12 coins").waitFor();
  await eventually(async () => {
    const content = await lastFrame(page).locator("body").boundingBox();
    assert.ok((await page.locator("iframe").last().boundingBox()).height >= Math.floor(content.height));
  });
});

test("a button plays a turn that the client then sees", async () => {
  const chat = await world.play(sample("ferry-of-ash.json"));
  const page = await chat.openStage();
  const rest = gate();
  world.upstream.replies.push(["The flame steadies.", rest.opened, pay(1)]);
  await lastFrame(page).getByRole("button", { name: "I trim the lantern." }).click();
  await page.locator(".draft", { hasText: "The flame steadies." }).waitFor();
  rest.open();
  await lastFrame(page).getByText("11 coins").waitFor();

  assert.match(
    await chat.say("Onward.", "Onward it is."),
    /> \*\*User:\*\* I trim the lantern\.[^]*The flame steadies\.[^]*Onward it is\./,
  );
  const session = chat.session;
  assert.doesNotMatch(await chat.say("And on.", "Yes."), /Played on the stage/);
  assert.equal(chat.session, session);
  assert.equal(world.prompt().split("I trim the lantern.").length, 2);
  assert.equal((await chat.state()).stat_data.coins, 11);
});

test("a frame reads neither the page, the token, another Session, the admin API nor an unapproved origin", async () => {
  const other = await (await world.play(card({ greetings: ["OTHER-SECRET"] }))).stageUrl();
  world.outside.files["/data"] = "OUTSIDE-DATA";
  const probes = {
    page: "frames.top.document.body.innerText",
    address: "frames.top.location.href",
    admin: `(await fetch("${world.url}/admin/api/library", { headers: { authorization: "Bearer ${ADMIN_TOKEN}" } })).text()`,
    session: `(await fetch("${other}/view")).text()`,
    outside: `(await fetch("${world.outside.origin}/data")).text()`,
    send: "await createChatMessages([{ role: 'user', message: 'Unasked.' }])",
    trigger: "await triggerSlash('/trigger')",
  };
  const tries = Object.entries(probes).map(
    ([name, code]) => `found.${name} = await (async () => ${code})().then(String, () => "refused");`,
  );
  const own =
    "[origin, location.href, document.referrer, document.baseURI, name, ...location.ancestorOrigins, getChatMessages('0-9')]";
  const script = `<pre></pre><script type="module">const found = { own: ${own} }; ${tries.join("")} $("pre").text(JSON.stringify(found));</script>`;
  const chat = await world.play(card({ greetings: [frontend(script)] }));
  await chat.say("PRIVATE-WORDS", "Noted.");
  const page = await chat.openStage();
  // Playwright's own queries count as clicks in a frame, so the frame is left alone until it has finished.
  await page.locator("iframe[data-content=visible]").waitFor();
  const findings = async () => JSON.parse(await page.frameLocator("iframe").locator("pre").textContent());
  const { own: seen, ...found } = await findings();
  assert.deepEqual(found, Object.fromEntries(Object.keys(probes).map((name) => [name, "refused"])));
  assert.equal(seen[0], "null");
  assert.doesNotMatch(JSON.stringify(seen), new RegExp(`${page.url().slice(-32)}|PRIVATE-WORDS`));
  assert.deepEqual(world.outside.hits, []);
  assert.equal((await fetch(`${other}/view`, { headers: { origin: "null" } })).status, 403);

  await page.locator("#requests", { hasText: world.outside.origin }).waitFor();
  await world.approve(chat.model, { class: "connect", origin: world.outside.origin });
  await eventually(async () => assert.equal((await findings()).outside, "OUTSIDE-DATA"));
});

test("a frontend writes variables, fills the input box and picks a greeting", async () => {
  const buttons = `<button onclick="localStorage.x = 9; insertOrAssignVariables({ stat_data: { hp: Number(localStorage.x) } }, { type: 'message' })">Hurt</button>
    <button onclick="$('#send_textarea', parent.document).val('Typed for me')">Type</button>
    <button onclick="setChatMessages([{ message_id: 0, swipe_id: 1 }])">Night</button>`;
  const chat = await world.play(card({ greetings: [frontend(buttons), "NIGHT-OPENING"] }));
  const page = await chat.openStage();
  await lastFrame(page).getByText("Hurt").click();
  await eventually(async () => assert.equal((await chat.state()).stat_data.hp, 9));
  await lastFrame(page).getByText("Type").click();
  await eventually(async () => assert.equal(await page.getByLabel("Your message").inputValue(), "Typed for me"));
  await lastFrame(page).getByText("Night").click();
  await page.getByText("NIGHT-OPENING").waitFor();
  world.upstream.replies.push("From the stage.");
  await page.getByLabel("Your message").press("Enter");
  await page.locator("article:not(.draft)", { hasText: "From the stage." }).waitFor();
  await chat.say("Hello.", "Evening.");
  assert.match(world.prompt(), /NIGHT-OPENING[^]*Typed for me/);
  assert.doesNotMatch(world.prompt(), /Hurt/);
});

test("inline HTML keeps its styles and runs nothing", async () => {
  const html = `<style>x-note b { color: rgb(1, 2, 3) }</style><x-note><b>Styled</b></x-note><img src="x" onerror="document.body.textContent = 'ran'">`;
  const page = await (await world.play(card({ greetings: [html] }))).openStage();
  const styled = lastFrame(page).getByText("Styled");
  // A handler would run once the picture has failed, and would take this element away.
  const havePicturesEnded = () => styled.evaluate(() => [...document.images].every((image) => image.complete));
  await eventually(async () => assert.ok(await havePicturesEnded()));
  assert.equal(await styled.evaluate((element) => getComputedStyle(element).color), "rgb(1, 2, 3)");
});

test("a long chat mounts frames only near the view", async () => {
  const chat = await world.play(card({ greetings: [frontend("FIRST-FRAME")] }));
  const height = 200;
  for (let turn = 0; turn < 40; turn++)
    await chat.say(`Turn ${turn}.`, frontend(`<p style="height: ${height}px">Frame ${turn}</p>`));
  const page = await chat.openStage();
  await lastFrame(page).getByText("Frame 39").waitFor();
  // Near is the view and as much again on either side, where the frame at each end may be cut.
  const mostNear = Math.ceil((3 * page.viewportSize().height) / height) + 1;
  await eventually(async () => assert.ok((await page.locator("iframe").count()) <= mostNear));
  await page.locator("#scroller").evaluate((scroller) => (scroller.scrollTop = 0));
  await page.frameLocator("article:first-of-type iframe").getByText("FIRST-FRAME").waitFor();
});

test("a dead link explains itself", async () => {
  const address = await (await world.play(card({}))).stageUrl();
  await (await world.open(address.slice(0, -1))).getByText("This link does not open a story").waitFor();
});
