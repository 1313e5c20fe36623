// Telling SillyTavern's data folder from loose files.

export interface Dropped {
  file: File;
  /** Relative, with `/`. */
  path: string;
}

const SETTINGS = "settings.json";
/** All that an import reads. The rest, with `secrets.json`, never leaves the browser. */
const WANTED =
  /^((settings|agentrp)\.json|(agentrp|characters|worlds|OpenAI Settings|groups|group chats)\/[^/]+|chats\/[^/]+\/[^/]+)$/;
/** What an operating system leaves in folders, and SillyTavern's keys. */
const UNWANTED = /(^|\/)(\.[^/]*|__MACOSX|node_modules|Thumbs\.db|desktop\.ini|secrets\.json)(\/|$)/;

/**
 * Returns the files of users' data folders, and those to upload one by one. Whatever else is in a folder that holds a
 * data folder belongs to SillyTavern itself.
 */
export function sortDrop(dropped: Dropped[]): { data: Dropped[]; loose: Dropped[] } {
  const roots = dropped
    .filter(({ file }) => file.name === SETTINGS)
    .map(({ path }) => path.slice(0, -SETTINGS.length))
    .filter((root) =>
      dropped.some(({ path }) => path.startsWith(`${root}characters/`) || path === `${root}agentrp.json`),
    );
  const outermost = roots.map((root) => root.slice(0, root.indexOf("/") + 1));
  return {
    data: dropped.filter(({ path }) =>
      roots.some((root) => path.startsWith(root) && WANTED.test(path.slice(root.length))),
    ),
    loose: dropped.filter(({ path }) => !UNWANTED.test(path) && !outermost.some((folder) => path.startsWith(folder))),
  };
}
