// From the switch to a reply, on a phone that is another machine. It runs under `scripts/with-two-networks`.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import jsQR from "jsqr";
import { chromium } from "playwright-core";
import { assertAccessible } from "./accessibility.js";
import { openAt } from "./console-helpers.js";
import { ADMIN_TOKEN, card, eventually, findChromium, frontend, gate, press, startWorld } from "./harness.js";
import { PHONE } from "./stage-helpers.js";

const NETWORK = process.env.AGENTRP_PHONE_NETWORK;
const NO_CONNECTION = "000";

const onPhone = (...command) => promisify(execFile)("ip", ["netns", "exec", NETWORK, ...command]);

/** Makes a request from the phone, and returns its status and body. */
async function curl(url, key, body) {
  const options = [
    ...(key ? ["-H", `authorization: Bearer ${key}`] : []),
    ...(body ? ["-d", JSON.stringify(body)] : []),
  ];
  const { stdout } = await onPhone("curl", "-s", "--noproxy", "*", "-w", "%{http_code}", ...options, url).catch(
    (error) => error,
  );
  return { status: stdout.slice(-3), body: stdout.slice(0, -3) };
}

function launchPhone(folder) {
  const launcher = join(folder, "phone-chromium");
  writeFileSync(launcher, `#!/bin/sh\nexec ip netns exec ${NETWORK} ${findChromium()} "$@"\n`, { mode: 0o755 });
  return chromium.launch({ executablePath: launcher, args: ["--no-proxy-server"] });
}

/** Reads a QR code from a picture of the screen, as a camera would. */
async function scan(page, name) {
  const picture = await page.getByRole("img", { name }).screenshot();
  const { pixels, width, height } = await page.evaluate(
    async (bytes) => {
      const image = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
      const { width, height } = image;
      const canvas = new OffscreenCanvas(width, height).getContext("2d");
      canvas.drawImage(image, 0, 0);
      return { pixels: [...canvas.getImageData(0, 0, width, height).data], width, height };
    },
    [...picture],
  );
  return jsQR(Uint8ClampedArray.from(pixels), width, height).data;
}

test(
  "the switch lets a phone play, and nothing else in",
  { skip: !NETWORK && "needs two networks" },
  async (context) => {
    const world = await startWorld();
    const phone = await launchPhone(world.folder);
    context.after(() => phone.close().then(world.stop));
    const greeting = `Hello.\n${frontend("<b id=hp></b><script>hp.append(`HP ${getAllVariables().stat_data.hp}`)</script>")}`;
    const { id: model } = await world.admin("POST", "library", card({ greetings: [greeting] }));
    const computer = world.url.replace("127.0.0.1", "192.168.77.1");
    assert.equal((await curl(`${computer}/v1/models`)).status, NO_CONNECTION);

    const page = await openAt(world, "connect");
    await page.getByRole("switch", { name: "Use from my phone" }).click();
    const link = await scan(page, "QR code of the story’s stage");
    const code = await scan(page, "QR code for RikkaHub");
    await assertAccessible(page);

    const stage = await (await phone.newContext(PHONE)).newPage();
    await stage.goto(link);
    await stage.frameLocator("#story iframe").getByText("HP 50").waitFor();
    const held = gate();
    world.upstream.replies.push(["The fog comes", held.opened, " and stays."]);
    await stage.getByRole("textbox").fill("Any news?");
    await press(stage, "Send");
    await stage.getByText("The fog comes").waitFor();
    await onPhone("ip", "link", "set", "wifi", "down");
    held.open();
    await eventually(async () => assert.match((await world.admin("GET", "sessions")).data[0].preview, /and stays/));
    await onPhone("ip", "link", "set", "wifi", "up");
    await stage.getByText("The fog comes and stays.").waitFor();

    const { baseUrl, apiKey, models } = JSON.parse(atob(code.replace("ai-provider:v1:", "")));
    assert.deepEqual([baseUrl, models[0].modelId], [`${computer}/v1`, model]);
    const chat = (content) => ({ model, messages: [{ role: "user", content }] });
    world.upstream.replies.push("Evening.");
    assert.match((await curl(`${baseUrl}/chat/completions`, apiKey, chat("Hi."))).body, /Evening\./);
    assert.ok(
      (await curl(`${baseUrl}/chat/completions`, apiKey, chat("/rp stage"))).body.includes(new URL(link).origin),
    );

    const refused = [
      curl(`${baseUrl}/models`),
      curl(`${computer}/admin`),
      curl(`${computer}/admin/api/keys`, ADMIN_TOKEN),
    ];
    assert.deepEqual(
      (await Promise.all(refused)).map(({ status }) => status),
      ["401", "403", "403"],
    );
    await world.chatWith(model).say("From this machine, with no key.", "As before.");

    await page.getByRole("switch", { name: "Use from my phone" }).click();
    await stage.getByText("Reconnecting").waitFor();
    assert.equal((await curl(`${baseUrl}/models`, apiKey)).status, NO_CONNECTION);
  },
);
