// The slash commands that cards use.

/** @typedef {import("./host.js").Dict} Dict */

/** `name=value`, where the value may be in quotes or a list. */
const OPTION = /^(\w+)=(?:"([^"]*)"|(\[[^\]]*\]|\S*))\s*/;

/**
 * @param {string} text One command, without its slash.
 * @returns {{name: string, named: Dict, rest: string}}
 */
function parse(text) {
  const [name] = text.split(/\s/, 1);
  /** @type {Dict} */
  const named = {};
  let rest = text.slice(name.length).trim();
  for (let option = OPTION.exec(rest); option; option = OPTION.exec(rest)) {
    named[option[1]] = option[2] ?? option[3];
    rest = rest.slice(option[0].length);
  }
  return { name: name.toLowerCase(), named, rest: rest.replace(/^"(.*)"$/s, "$1").replaceAll("\\|", "|") };
}

/** @param {import("./host.js").Host} host */
export function slashFunctions(host) {
  /** @type {(role: string) => (text: string) => Promise<unknown>} */
  const speaker = (role) => (text) => host.request("createMessages", { messages: [{ role, text }] });

  /** @type {(scope: "chat" | "global") => (text: string, named: Dict) => string} */
  const setter =
    (scope) =>
    (text, { key }) => {
      host.setVariables(scope, { ...host.variables(scope), [key]: text });
      return text;
    };

  /** @type {Record<string, (text: string, named: Dict) => unknown>} */
  const commands = {
    pass: (text) => text,
    send: speaker("user"),
    sendas: speaker("assistant"),
    sys: speaker("system"),
    trigger: () => host.request("trigger", {}),
    setinput: (text) => host.request("setInput", { text }),
    echo: (text) => host.request("toast", { text }),
    popup: (text) => host.request("popup", { text, buttons: ["OK"] }),
    input: (text, named) => host.request("popup", { text, buttons: ["OK"], input: named.default ?? "" }),
    buttons: (text, { labels }) => host.request("popup", { text, buttons: JSON.parse(labels) }),
    setvar: setter("chat"),
    setglobalvar: setter("global"),
    getvar: (text, { key = text }) => host.variables("chat")[key],
    getglobalvar: (text, { key = text }) => host.variables("global")[key],
  };

  /** @type {(script: string) => Promise<string>} */
  async function triggerSlash(script) {
    let piped = "";
    for (const step of script
      .trim()
      .replace(/^\//, "")
      .split(/(?<!\\)\|\s*\//)) {
      const { name, named, rest } = parse(step);
      if (!Object.hasOwn(commands, name)) throw new Error(`the slash command /${name} is not supported`);
      piped = String((await commands[name](rest.replaceAll("{{pipe}}", piped) || piped, named)) ?? "");
    }
    return piped;
  }

  return { triggerSlash, triggerSlashWithResult: triggerSlash };
}
