// The one piece of Markdown that the console draws. Any other markup stays text.

import type { ComponentChildren } from "preact";

const EMPHASIS = /(\*\*[^*\n]+\*\*|\*[^*\n]+\*)/;

/** Returns a story's text with its *emphasis* set off. `draw` draws each run of plain text. */
export function withEmphasis(text: string, draw: (run: string) => ComponentChildren): ComponentChildren[] {
  return text.split(EMPHASIS).map((part, index) => {
    if (index % 2 === 0) return draw(part);
    return part.startsWith("**") ? <strong>{draw(part.slice(2, -2))}</strong> : <em>{draw(part.slice(1, -1))}</em>;
  });
}
