// A message's beginning as a line of plain text.

/** Styles, tags and Markdown's marks, any of which the end of an excerpt may have cut off. */
const MARKUP = /<(style|script)\b[^]*?(<\/\1>|$)|<[a-z/!][^>]*(>|$)|```\w*|\*+|^#+ /gim;

export const plainText = (excerpt: string) => excerpt.replace(MARKUP, "").trim();
