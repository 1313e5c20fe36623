// The stage as a game: our panel, choices, dice, going back, and the map.

import assert from "node:assert/strict";
import { after, afterEach, test } from "node:test";
import { assertAccessible } from "./accessibility.js";
import { eventually, gate, press, startWorld, tap } from "./harness.js";
import { assertFits, box, idle, PHONE, shows, withDetails } from "./stage-helpers.js";

const world = await startWorld();
afterEach(() => world.closePages());
after(() => world.stop());

const SCENE = {
  place: "The map room",
  time: "Dusk",
  present: { Odile: "wary" },
  health: 80,
  belongings: { rope: 1, coins: 12 },
  quests: { "Find Sorrel": "open" },
};
const LINES = ["I ask about the bell.", "I open the drawer.", "I go to bed."];
const tracked = (changes, choices = LINES) => JSON.stringify({ changes, choices });
const panel = (page) => page.getByRole("region", { name: "How things stand" });
const dialog = (page) => page.getByRole("dialog");
const use = (page, tool) => press(page.locator("#tools"), tool);

let stories = 0;

/** Starts a story with a card that has no state of its own. */
async function begin(settings = {}) {
  const id = await world.add({ name: `Guide ${++stories}`, first_mes: "Hello." });
  await world.admin("PUT", `profiles/${id}`, { card: id, ...settings });
  const chat = world.chatWith(id);
  await chat.say("/rp start");
  return chat;
}

async function beginAdventure(changes = SCENE) {
  const chat = await begin({ tracker: "adventure", choices: 3 });
  world.upstream.replies.push("You slip.", tracked(changes));
  await chat.say("I climb.");
  return chat;
}

test("the panel shows the state and what has just changed, and a choice is one tap", async () => {
  const chat = await beginAdventure();
  const page = await chat.openStage(PHONE);
  await panel(page).getByText("The map room").first().waitFor();
  assert.deepEqual(await panel(page).getByRole("listitem").allInnerTexts(), [
    "Odile wary",
    "rope",
    "coins ×12",
    "Find Sorrel",
  ]);
  assert.equal(await panel(page).getByRole("progressbar", { name: "Health" }).getAttribute("value"), "0.8");
  await panel(page).getByText("Health 100 → 80").waitFor();
  await assertFits(page);
  await assertAccessible(page);
  const reply = await page.getByText("You slip.").boundingBox();
  assert.ok(reply.y > (await page.locator("#scroller").boundingBox()).y, "the game has pushed the reply out of sight");

  const { opened, open } = gate();
  world.upstream.replies.push(["It is locked.", opened], tracked({ health: 75 }, ["I force it."]));
  await box(page).fill("Half a thought");
  await press(page, "2 I open the drawer.");
  await page.locator("#game").waitFor({ state: "hidden" });
  open();
  await shows(page, ["Hello.", "I climb.", "You slip.", "I open the drawer.", "It is locked."]);
  await panel(page).getByText("Health 80 → 75").waitFor();
  assert.deepEqual(await page.locator(".game-choices span").allInnerTexts(), ["I force it."]);
  assert.equal(await box(page).inputValue(), "Half a thought");
});

test("what the model wrote stays text", async () => {
  const markup = "<img src=x><b>bold</b>";
  const chat = await begin({ tracker: "scene", choices: 1 });
  world.upstream.replies.push("Well.", tracked({ place: markup, present: { [markup]: markup } }, [markup]));
  await chat.say("Where?");
  const page = await chat.openStage();
  await panel(page).getByRole("listitem").getByText(markup).first().waitFor();
  assert.equal(await page.locator("#game img").count(), 0);
});

test("a lock keeps a value from the tracker", async () => {
  const chat = await beginAdventure();
  const page = await chat.openStage();
  const lock = page.getByRole("button", { name: "Keep replies from changing Health" });
  await tap(lock);
  await eventually(async () => assert.equal(await lock.getAttribute("aria-pressed"), "true"));
  await idle(page);
  world.upstream.replies.push("You fall.", tracked({ health: 1, place: "The cellar" }));
  await press(page, "3 I go to bed.");
  await panel(page).getByText("The cellar").first().waitFor();
  assert.equal((await chat.state()).stat_data.health, 80);
});

test("the drawer switches the tracker and the choices", async () => {
  const page = await withDetails(await (await begin()).openStage());
  await shows(page, ["Hello."]);
  world.upstream.replies.push(tracked({ place: "The pass" }));
  await page.getByLabel("Tracker").selectOption("The scene");
  await panel(page).getByText("The pass").first().waitFor();
  await idle(page);
  await page.getByLabel("Choices", { exact: true }).selectOption("2 after each reply");
  await page.locator("#note").getByText("2 choices follow each reply").waitFor();
  await idle(page);
  await page.getByLabel("Tracker").selectOption("Off");
  await panel(page).waitFor({ state: "detached" });
});

test("a roll takes the typed line as its action, and one that is wrong or has no action leaves the line", async () => {
  const page = await (await begin()).openStage();
  await shows(page, ["Hello."]);
  await box(page).fill("3 orcs get my axe");
  await use(page, "Roll");
  await dialog(page).getByLabel("Dice").fill("banana");
  await press(dialog(page), "Roll");
  await page.locator("#note").getByText("nothing was rolled").waitFor();
  await idle(page);
  assert.equal(await box(page).inputValue(), "3 orcs get my axe");

  await use(page, "Roll");
  await dialog(page).getByLabel("Dice").fill("1d1");
  await dialog(page).getByLabel("What you try").fill("");
  await press(dialog(page), "Roll");
  await page.locator("#note").getByText("1d1 = 1").waitFor();
  await idle(page);
  assert.equal(await box(page).inputValue(), "3 orcs get my axe");

  world.upstream.replies.push("They scatter.");
  await use(page, "Roll");
  await dialog(page).getByLabel("Dice").fill("2d1+3");
  await dialog(page).getByLabel("Needed to succeed").fill("5");
  await assertAccessible(page);
  await press(dialog(page), "Roll");
  await page.locator("article:not(.draft)").getByText("They scatter.").waitFor();
  await idle(page);
  assert.match(
    await page.locator("article").nth(1).innerText(),
    /3 orcs get my axe[^]*2d1\+3 = 5 vs 5: the attempt succeeds/,
  );
  assert.equal(await box(page).inputValue(), "");
});

test("redo takes a hint, undo goes back, and the map leads to every branch and save", async () => {
  const chat = await begin();
  await chat.say("I knock.", "It opens.");
  const page = await chat.openStage(PHONE);
  const opening = ["Hello.", "I knock.", "It opens."];
  await shows(page, opening);
  await use(page, "Save this point of the story");
  await dialog(page).getByLabel("Name").fill("At the door");
  await page.keyboard.press("Enter");
  await page.locator("#note").getByText("Saved.").waitFor();

  await chat.say("I go left.", "A wall.");
  await shows(page, [...opening, "I go left.", "A wall."]);
  world.upstream.replies.push("A garden.");
  await use(page, "Redo");
  await dialog(page).getByRole("textbox").fill("somewhere green");
  await press(dialog(page), "Redo");
  await shows(page, [...opening, "I go left.", "A garden."]);
  assert.match(world.prompt(), /somewhere green/);

  await use(page, "Undo");
  await shows(page, opening);
  world.upstream.replies.push("A stair.");
  await box(page).fill("I go right.");
  await press(page, "Send");
  await shows(page, [...opening, "I go right.", "A stair."]);

  await use(page, "Map");
  await dialog(page).getByRole("radio", { name: "A stair.", checked: true }).waitFor();
  await assertFits(page);
  await assertAccessible(page);
  await dialog(page).getByRole("radio", { name: "A garden." }).check();
  await press(dialog(page), "Go on from here");
  await shows(page, [...opening, "I go left.", "A garden."]);

  await use(page, "Map");
  await dialog(page).getByRole("radio", { name: "At the door" }).check();
  await press(dialog(page), "Go on from here");
  await shows(page, opening);
});

test("the samples have portraits, and Odile tells only the player how to make a game of her", async () => {
  const { data: added } = await world.admin("POST", "samples");
  const { id } = added.find(({ name }) => name === "Odile");
  const chat = world.chatWith(id);
  assert.match(await chat.say("/rp start"), /^> .*`\/rp track adventure`/m);
  await chat.say("Good evening.", "Is it?");
  assert.doesNotMatch(world.prompt(), /\/rp|hint/);
  const page = await chat.openStage();
  await page.locator("blockquote code").getByText("/rp track adventure").waitFor();
  await eventually(async () => assert.ok(await page.locator("#portrait").evaluate((image) => image.naturalWidth > 0)));
});
