// A proxy with something of every kind in it, and the address of every page that shows it.

import { sample } from "./harness.js";

const BOOK = {
  name: "The Salt Coast",
  entries: {
    0: { uid: 0, comment: "Gulls", key: ["gull"], content: "The gulls of {{char}}'s harbour carry letters." },
    1: { uid: 1, comment: "The drowned bell", key: ["bell", "tower"], content: "It rings at low tide. {{usr}} hears." },
  },
};
const PRESET = {
  temperature: 0.9,
  prompts: [
    { identifier: "main", name: "Main prompt", role: "system", content: "Write {{char}}'s next reply." },
    { identifier: "chatHistory", name: "Chat history", marker: true },
  ],
  prompt_order: [
    { character_id: 100001, order: ["main", "chatHistory"].map((identifier) => ({ identifier, enabled: true })) },
  ],
};
const RULE = { scriptName: "Hide asides", findRegex: "/\\(OOC:.*?\\)/g", replaceString: "", placement: [2] };
const CHINESE_CARD = {
  name: "沈青梧",
  description: "长安城里的旧书商，记得每一本卖出去的书。",
  first_mes: "“客官，找什么书？”",
};
const PAYMENT = `*Corvin weighs the coins in his palm.* "That buys the crossing, and no questions."
<UpdateVariable>_.add('coins', -3); _.add('oil', -5);</UpdateVariable>`;

async function stockLibrary(world) {
  return {
    game: await world.add(sample("ferry-of-ash.json")),
    card: await world.add(sample("odile.json")),
    chinese: await world.add(CHINESE_CARD),
    book: await world.add(BOOK, "?name=The Salt Coast"),
    preset: await world.add(PRESET, "?name=Slow burn"),
    regex: await world.add([RULE], "?name=Tidy replies"),
    persona: await world.add({ type: "persona", name: "Wren", description: "A courier with wet boots." }),
  };
}

/** Fills the proxy, and returns a player's key with the addresses of the admin's pages and that player's. */
export async function stockForTour(world) {
  const prices = { input: 3, cached: 0.3, output: 15 };
  await world.admin("PUT", "upstreams/openrouter", { base_url: world.upstream.url, api_key: "k", model: "a", prices });
  await world.admin("POST", "upstreams/openrouter/default");
  const items = await stockLibrary(world);
  await world.admin("PUT", "profiles/crossing", { members: [{ card: items.game }, { card: items.card }] });

  await world.chatWith(items.chinese).say("有没有讲海的书？", "*她从架顶抽出一卷。*“只剩这一本，缺了最后一页。”");
  await world.chatWith(items.card).say("I shake off the rain.", '*She slides a cup across.* "Boots off, then talk."');
  const chat = world.chatWith(items.game);
  await chat.say("I hold out three coins.", PAYMENT);
  await chat.say("Who else crossed tonight?", '"Nobody who will cross back." *The lantern gutters.*');
  await chat.say("/rp remember I carry a sealed letter.");

  const { key } = await world.admin("POST", "players", { name: "Ada", limits: { monthly_cost: 5 } });
  const headers = { authorization: `Bearer ${key}` };
  const body = JSON.stringify({ name: "Pia", first_mes: "Mind the step." });
  const own = (await (await fetch(`${world.url}/player/api/library`, { method: "POST", headers, body })).json()).id;
  const playersChat = world.chatWith(own, key);
  await playersChat.say("I duck inside.", '"You are late," *says Pia.*');

  const { game, book, preset, regex, persona } = items;
  const admin = [
    ...["", `sessions-of/${game}`, `sessions/${chat.session}`, "library"],
    ...[game, book, preset, regex, persona].flatMap((id) => [`library/${id}`, `edit/${id}`]),
    ...["new/book", "profiles", `profiles/${game}`, "profiles/crossing", "new-profile", "new-group", "defaults"],
    ...["providers", "providers/openrouter", "new-provider", "connected", "connect?client=janitor"],
    ...["players", "players/Ada", `players/Ada/profiles/${own}`, "new-player", "help"],
  ];
  const player = [
    ...["", `sessions/${playersChat.session}`, "library", `library/${own}`],
    ...["profiles", `profiles/${own}`, "account", "help"],
  ];
  return { key, admin, player };
}

/** Opens each address in turn, and on it each tab, and calls `look` with a name for it once it has loaded. */
export async function tour(page, addresses, look) {
  const base = page.url().split("#")[0];
  const loaded = () => page.waitForFunction(() => !document.querySelector(".loading"));
  for (const address of addresses) {
    const before = await page.getByRole("heading", { level: 1 }).elementHandle();
    const isThere = page.url() === `${base}#/${address}`;
    await page.goto(`${base}#/${address}`);
    if (!isThere) await before.waitForElementState("hidden");
    await page.getByRole("heading", { level: 1 }).waitFor();
    await loaded();
    await look(address);
    for (let index = 1; index < (await page.getByRole("tab").count()); index++) {
      await page.getByRole("tab").nth(index).click();
      await loaded();
      await look(`${address}, tab ${index + 1}`);
    }
  }
}
