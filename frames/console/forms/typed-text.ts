// The text of a field whose value is not text.

import { useMemo, useState } from "preact/hooks";
import { isSame } from "./json.ts";

/**
 * Returns the text to show for `value`, and the function that notes what was typed and what that means. The user's own
 * spelling, such as "1.50" or "a, ", stays for as long as the value is what they meant.
 */
export function useTypedText<Value>(
  value: Value,
  format: (value: Value) => string,
): [text: string, noteTyped: (text: string, meaning: Value) => void] {
  const [typed, setTyped] = useState<{ text: string; meaning: Value }>();
  const isCurrent = typed !== undefined && isSame(typed.meaning, value);
  if (typed && !isCurrent) setTyped(undefined);
  const text = useMemo(() => (isCurrent ? typed.text : format(value)), [isCurrent, typed, value, format]);
  return [text, (text, meaning) => setTyped({ text, meaning })];
}
