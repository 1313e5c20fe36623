// A script's own identity and buttons, and the trees of scripts.

import { copy } from "./paths.js";

/** @import { Button, Owner, Script } from "./requests.d.ts" */
/** @typedef {import("./host.js").Dict} Dict */

/** @type {(nodes: Dict[], isEnabled?: boolean) => Script[]} */
function flatten(nodes, isEnabled = true) {
  return nodes.flatMap(({ type, scripts, id, name, content, info, data, button, ...node }) => {
    const enabled = isEnabled && Boolean(node.enabled);
    return type === "folder"
      ? flatten(scripts, enabled)
      : [{ id, name, enabled, content, info, data, buttons: button?.buttons ?? [] }];
  });
}

/**
 * @param {import("./host.js").Host} host
 * @param {(event: string, handle: Function) => unknown} eventOn
 */
export function scriptFunctions(host, eventOn) {
  function own() {
    const found = host.read("scripts").find(({ key }) => key === host.identity().script);
    if (!found) throw new Error("this function works only inside a script");
    return found.script;
  }

  const getButtonEvent = (/** @type {string} */ name) => `${host.identity().script}:${name}`;

  /** @type {(script: Script, buttons: Button[]) => void} */
  function setButtons(script, buttons) {
    script.buttons = copy(buttons);
    host.request("buttons", { buttons: script.buttons }).catch(host.report);
  }

  /** @type {(...args: any[]) => void} The list comes last: older scripts pass their id first. */
  const replaceScriptButtons = (...args) => setButtons(own(), args[args.length - 1]);

  /** @type {(which: {type: Owner}) => Dict[]} */
  function getScriptTrees({ type }) {
    const scripts = host.read("scripts").filter(({ owner }) => owner === type);
    return copy(
      scripts.map(({ script: { buttons, ...script } }) => ({
        type: "script",
        ...script,
        button: { enabled: true, buttons },
      })),
    );
  }

  /** @type {(trees: Dict[], which: {type: Owner}) => Promise<void>} */
  async function replaceScriptTrees(trees, { type: owner }) {
    const all = host.read("scripts");
    const scripts = flatten(trees);
    all.splice(
      0,
      all.length,
      ...all.filter((listed) => listed.owner !== owner),
      ...scripts.map((script) => ({ key: `script:${owner}/${script.id}`, owner, script })),
    );
    await host.request("edit", { scripts: { owner, scripts } });
  }

  return {
    getScriptId: () => own().id,
    getScriptName: () => own().name,
    getScriptInfo: () => own().info,
    replaceScriptInfo: (/** @type {string} */ info) => void (own().info = info),
    getScriptButtons: () => copy(own().buttons),
    getButtonEvent,
    replaceScriptButtons,
    getScriptTrees,
    replaceScriptTrees,

    /** @type {(name: string, handle: Function) => unknown} */
    eventOnButton: (name, handle) => eventOn(getButtonEvent(name), handle),

    /** @type {(update: (buttons: Button[]) => Button[] | Promise<Button[]>) => unknown} */
    updateScriptButtonsWith(update) {
      const script = own();
      const result = update(copy(script.buttons));
      const store = (/** @type {Button[]} */ buttons) => {
        setButtons(script, buttons);
        return buttons;
      };
      return result instanceof Promise ? result.then(store) : store(result);
    },

    /** @type {(...args: any[]) => void} */
    appendInexistentScriptButtons(...args) {
      const isNew = (/** @type {Button} */ { name }) => own().buttons.every((button) => button.name !== name);
      replaceScriptButtons([...own().buttons, ...args[args.length - 1].filter(isNew)]);
    },

    /** @type {(update: (trees: Dict[]) => Dict[] | Promise<Dict[]>, which: {type: Owner}) => Promise<Dict[]>} */
    async updateScriptTreesWith(update, which) {
      await replaceScriptTrees(await update(getScriptTrees(which)), which);
      return getScriptTrees(which);
    },

    getIframeName() {
      const { script, messageId } = host.identity();
      return script ? `TH-script--${own().name}--${own().id}` : `TH-message--${messageId}--0`;
    },
  };
}
