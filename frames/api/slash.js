// The slash commands that cards use.

import { unsupported } from "./errors.js";

/** @typedef {Record<string, string>} Options */

/** `name=value`, where the value may be in quotes or a list. */
const OPTION = /^(\w+)=(?:"([^"]*)"|(\[[^\]]*\]|\S*))\s*/;

/**
 * @param {string} text One command, without its slash.
 * @returns {{name: string, named: Options, rest: string}}
 */
function parse(text) {
  const [name] = text.split(/\s/, 1);
  /** @type {Options} */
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
  /** @type {(role: import("./requests.d.ts").Message["role"]) => (text: string) => Promise<unknown>} */
  const speaker = (role) => (text) => host.request("createMessages", { messages: [{ role, text }] });

  /** @type {(scope: "chat" | "global") => (text: string, named: Options) => string} */
  const setter =
    (scope) =>
    (text, { key }) => {
      host.setVariables(scope, { ...host.variables(scope), [key]: text });
      return text;
    };

  /** @type {Record<string, (text: string, named: Options) => unknown>} */
  const commands = {
    pass: (text) => text,
    send: speaker("user"),
    sendas: speaker("assistant"),
    sys: speaker("system"),
    trigger: () => host.request("trigger", {}),
    setinput: (text) => host.request("setInput", { text }),
    echo: (text) => host.request("toast", { text }),
    async popup(text) {
      await host.request("popup", { text, buttons: [null] });
    },
    async input(text, named) {
      return (await host.request("popup", { text, buttons: [null], input: named.default ?? "" }))?.text;
    },
    async buttons(text, { labels }) {
      const buttons = JSON.parse(labels).map(String);
      const answer = await host.request("popup", { text, buttons });
      return answer && buttons[answer.button];
    },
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
      if (!Object.hasOwn(commands, name)) throw unsupported(`/${name}`);
      piped = String((await commands[name](rest.replaceAll("{{pipe}}", piped) || piped, named)) ?? "");
    }
    return piped;
  }

  return { triggerSlash, triggerSlashWithResult: triggerSlash };
}
