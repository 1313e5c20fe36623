// Retakes the manual's pictures by following its tutorial, with the sample cards and a scripted provider.
// It needs Chromium and pngquant. OPEN_WEBUI names the `open-webui` program; without it, client.png stays as it is.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { box, button, link, openAt } from "./tests/console-helpers.js";
import { eventually, startWorld } from "./tests/harness.js";
import { idle } from "./tests/stage-helpers.js";

/** @typedef {import("playwright-core").Page} Page */
/** @typedef {Awaited<ReturnType<typeof startWorld>>} World */

const PICTURES = join(import.meta.dirname, "../docs/pictures");
const CONSOLE_WINDOW = { viewport: { width: 1100, height: 700 } };
const STAGE_WIDTH = 1200;
const DEFAULT_URL = "http://127.0.0.1:8787";
const OPEN_WEBUI_PORT = 18473;
const OPEN_WEBUI_START_MS = 300_000;
/** Lets pictures, frames and transitions come to rest. */
const SETTLE_MS = 2500;

const FERRY_LINE = "I count two coins into his hand, and step aboard.";
const FERRY_REPLY = `*Corvin weighs each coin before he lets it fall into his sleeve. The bank slides away behind you.*

"Paid in full," he says. "Keep your lantern low, and do not answer if the water speaks."
<UpdateVariable>_.add('coins', -2); _.set('place', 'Midstream'); _.add('oil', -5);</UpdateVariable>`;

const ODILE_REPLY = `*The third rung gives, and you land hard among the maps. Odile hands you a lantern.*

"Since you are up there, find me Sorrel."`;
const ODILE_ARRIVAL = { place: "The waystation", time: "Dusk", present: { Odile: "wary" }, belongings: { rope: 1 } };
const ODILE_CHANGES = {
  place: "The map room",
  health: 85,
  present: { Odile: "amused" },
  belongings: { lantern: 1 },
  quests: { "Find the map of Sorrel": "open" },
};
const ODILE_CHOICES = ["I try the locked drawer.", "I ask her what Sorrel is.", "I light the lantern."];

/**
 * Saves what a page shows, in 256 colours to keep the file small.
 * @param {Page} page
 * @param {string} name
 */
async function save(page, name) {
  await sleep(SETTLE_MS);
  const input = await page.screenshot();
  writeFileSync(join(PICTURES, name), execFileSync("pngquant", ["--speed", "1", "--strip", "-"], { input }));
  console.log(name);
}

/**
 * Sends a line on the stage, and waits for the end of its answer.
 * @param {Page} stage
 * @param {string} line
 * @param {string} answer Some words of the answer.
 */
async function sayOnStage(stage, line, answer) {
  await stage.locator("#input").fill(line);
  await stage.keyboard.press("Enter");
  await stage.getByText(answer).last().waitFor();
  await idle(stage);
}

/**
 * Presses Play on the card's page that is open, and returns the stage.
 * @param {Page} page
 * @param {number} height Of the stage's window, which is to hold one exchange.
 */
async function play(page, height) {
  const [stage] = await Promise.all([page.waitForEvent("popup"), button(page, "Play").click()]);
  await stage.setViewportSize({ width: STAGE_WIDTH, height });
  await stage.locator("article").first().waitFor();
  return stage;
}

/** @param {World} world */
async function chooseProvider(world) {
  const page = await openAt(world, "", CONSOLE_WINDOW);
  const provider = page.getByLabel("Provider", { exact: true });
  // No key is typed for this one, so nothing is sent to it.
  await provider.selectOption("OpenRouter");
  await save(page, "provider.png");

  await provider.selectOption("Another, at any address");
  await box(page, "Address").fill(world.upstream.url);
  await page.getByLabel("API key").fill("sample-key");
  await page.keyboard.press("Tab");
  await button(page, "mock-model").click();
  await button(page, "Test and save").click();
  await link(page, "Go to the library").waitFor();
}

/** @param {World} world */
async function playFerry(world) {
  const page = await openAt(world, "library", CONSOLE_WINDOW);
  await page.getByRole("link", { name: "Ferry of Ash" }).waitFor();
  await save(page, "library.png");

  await page.getByRole("link", { name: "Ferry of Ash" }).click();
  const stage = await play(page, 664);
  world.upstream.replies.push(FERRY_REPLY);
  await sayOnStage(stage, FERRY_LINE, "Paid in full");
  await stage.emulateMedia({ colorScheme: "dark" });
  await save(stage, "stage.png");
}

/** @param {World} world */
async function playOdile(world) {
  const stage = await play(await openAt(world, "library/odile", CONSOLE_WINDOW), 876);
  world.upstream.replies.push(JSON.stringify({ changes: ODILE_ARRIVAL }));
  await sayOnStage(stage, "/rp track adventure", "The tracker keeps");
  await sayOnStage(stage, "/rp choices on", "choices follow");
  world.upstream.replies.push(ODILE_REPLY, JSON.stringify({ changes: ODILE_CHANGES, choices: ODILE_CHOICES }));
  await sayOnStage(stage, "I climb the ladder.", ODILE_CHOICES[0]);
  await save(stage, "tracker.png");
}

/** @param {World} world */
async function tourConsole(world) {
  const stories = await openAt(world, "sessions", CONSOLE_WINDOW);
  await stories.getByText("Paid in full").waitFor();
  await save(stories, "stories.png");

  const connect = await openAt(world, "connect", { viewport: { width: 1100, height: 870 } });
  // This proxy has a port that the system picked, and the reader's has the default one.
  const address = connect.getByText(`${world.url}/v1`, { exact: true });
  await address.evaluate((element, text) => element.replaceChildren(text), `${DEFAULT_URL}/v1`);
  await save(connect, "connect.png");

  const editor = await openAt(world, "edit/ferry-of-ash", { viewport: { width: 1280, height: 800 } });
  await editor.getByLabel("Sample line").fill("What waits on the far bank?");
  await save(editor, "console.png");
}

/**
 * Starts Open WebUI with no sign-in and no network, and without the calls that would use up scripted replies.
 * @param {World} world
 * @param {string} program
 */
function startOpenWebUi(world, program) {
  const folder = join(world.folder, "open-webui");
  mkdirSync(folder);
  const env = {
    PATH: process.env.PATH,
    DATA_DIR: folder,
    OPENAI_API_BASE_URL: `${world.url}/v1`,
    OPENAI_API_KEY: "none",
    OFFLINE_MODE: "True",
    RAG_EMBEDDING_ENGINE: "openai",
    WEBUI_AUTH: "False",
    ANONYMIZED_TELEMETRY: "False",
    ENABLE_OLLAMA_API: "False",
    ENABLE_VERSION_UPDATE_CHECK: "False",
    ENABLE_TITLE_GENERATION: "False",
    ENABLE_TAGS_GENERATION: "False",
    ENABLE_FOLLOW_UP_GENERATION: "False",
  };
  const options = ["serve", "--host", "127.0.0.1", "--port", String(OPEN_WEBUI_PORT)];
  return spawn(program, options, { cwd: folder, env, stdio: ["ignore", "ignore", "inherit"] });
}

/** @param {string} url */
async function waitUntilServed(url) {
  const deadline = Date.now() + OPEN_WEBUI_START_MS;
  while (Date.now() < deadline) {
    const response = await fetch(url).catch(() => null);
    if (response?.ok) return;
    await sleep(1000);
  }
  throw new Error(`nothing answers at ${url}`);
}

/**
 * Sends a line in Open WebUI, and waits for its answer.
 * @param {Page} page
 * @param {string} line
 * @param {string} answer Some words of the answer.
 */
async function sayInOpenWebUi(page, line, answer) {
  await page.locator("#chat-input").click();
  await page.keyboard.insertText(line);
  await page.locator("#send-message-button").click();
  await page.getByText(answer).last().waitFor();
  await sleep(SETTLE_MS);
}

/**
 * @param {World} world
 * @param {string} program
 */
async function playInOpenWebUi(world, program) {
  const url = `http://127.0.0.1:${OPEN_WEBUI_PORT}`;
  const server = startOpenWebUi(world, program);
  const exited = once(server, "exit");
  try {
    await waitUntilServed(`${url}/health`);
    const page = await world.open(`${url}/?model=ferry-of-ash`, { viewport: { width: 950, height: 658 } });
    page.setDefaultTimeout(90_000);
    await page.getByRole("button", { name: /Okay, Let/ }).click();
    await sayInOpenWebUi(page, "/rp start", "Two coins to board");
    world.upstream.replies.push(FERRY_REPLY);
    await sayInOpenWebUi(page, FERRY_LINE, "Paid in full");
    await eventually(async () => {
      const counts = await Promise.all(page.frames().map((frame) => frame.getByText("10 coins").count()));
      assert.ok(counts.some(Boolean), "the reply has no panel");
    });
    // Off the button, whose tooltip would show.
    await page.mouse.move(600, 10);
    await save(page, "client.png");
  } finally {
    await world.closePages();
    server.kill();
    await exited;
  }
}

const world = await startWorld({ hasProvider: false });
try {
  await world.admin("POST", "samples");
  for (const take of [chooseProvider, playFerry, playOdile, tourConsole]) {
    await take(world);
    await world.closePages();
  }
  if (process.env.OPEN_WEBUI) await playInOpenWebUi(world, process.env.OPEN_WEBUI);
  else console.log("client.png was not retaken, since OPEN_WEBUI is not set");
} finally {
  await world.stop();
}
