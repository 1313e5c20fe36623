// Searching the texts of a list's members.

/** A member is replaced when it changes, so its text is worked out once. */
const texts = new WeakMap<object, string>();

function textOf(value: unknown): string {
  if (typeof value === "string") return value.toLowerCase();
  if (typeof value !== "object" || value === null) return "";
  return Object.values(value).map(textOf).join("\n");
}

function keptTextOf(member: unknown): string {
  if (typeof member !== "object" || member === null) return textOf(member);
  const text = texts.get(member) ?? textOf(member);
  texts.set(member, text);
  return text;
}

/** Returns a test of whether a member holds every word of `query`, in any of its texts. */
export function searchFor(query: string): (member: unknown) => boolean {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  return (member) => words.every((word) => keptTextOf(member).includes(word));
}
