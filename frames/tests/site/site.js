// A page that calls a proxy the way JanitorAI is reported to. Its context is counted in messages.

const LORE = { reef: "LORE: The reef has sunk nine ships.", gull: "LORE: Gulls here steal keys." };
const CHARACTER = `Stay in character.
<Odile's Persona>Odile has kept the lighthouse for forty years.
She distrusts couriers, and hates to be hurried.</Odile's Persona>
<Scenario>A ferry at night.</Scenario>
<UserPersona>Wren is a tired courier.</UserPersona>`;
const NOTE = "SYSTEM NOTE: Do not include the following words: suddenly";

const element = (id) => document.getElementById(id);

function addMessage(role, text) {
  const box = Object.assign(document.createElement("textarea"), { className: role, value: text, ariaLabel: role });
  element("chat").appendChild(document.createElement("li")).append(box);
  return box;
}

function chatMessages() {
  const all = [...document.querySelectorAll("textarea")].map(({ className: role, value }) => ({
    role,
    content: role === "user" ? `Wren: ${value}` : value,
  }));
  const kept = all.slice(-Number(element("context").value));
  const woken = Object.keys(LORE).filter((key) => kept.at(-1).content.includes(key));
  kept.at(-1).content += `\n${NOTE}`;
  const system = [CHARACTER, ...woken.map((key) => LORE[key])].join("\n");
  return [{ role: "system", content: system }, { role: "user", content: "." }, ...kept];
}

async function post(fields) {
  const response = await fetch(element("url").value, {
    method: "POST",
    headers: { authorization: `Bearer ${element("key").value}`, "content-type": "application/json" },
    body: JSON.stringify({ model: element("model").value, ...fields }),
  });
  if (!response.ok) throw new Error(await response.text());
  return response.text();
}

async function reply() {
  const events = await post({ messages: chatMessages(), stream: true, max_tokens: 0, top_k: 0, repetition_penalty: 0 });
  const chunks = events.split("\n").filter((line) => line.startsWith("data: {"));
  addMessage("assistant", chunks.map((line) => JSON.parse(line.slice(6)).choices[0]?.delta.content ?? "").join(""));
}

function onPress(id, work) {
  element(id).onclick = async () => {
    element("status").value = "";
    element("status").value = await work().then(
      () => "Done",
      (error) => `Failed: ${error.message}`,
    );
  };
}

onPress("test", () => post({ messages: [{ role: "user", content: "Just say TEST" }], max_tokens: 10 }));
onPress("send", () => {
  addMessage("user", element("line").value);
  return reply();
});
onPress("swipe", () => {
  element("chat").lastElementChild.remove();
  return reply();
});
addMessage("assistant", "The ferry is late, and so are you.");
