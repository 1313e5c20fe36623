// Searching as one types.

import { Search } from "lucide-preact";
import { useEffect, useState } from "preact/hooks";

const PAUSE_MS = 200;

interface SearchProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
  autofocus?: boolean;
}

export function SearchBox({ label, onChange, ...rest }: SearchProps) {
  return (
    <div class="search">
      <Search aria-hidden />
      <input
        type="search"
        placeholder={label}
        aria-label={label}
        onInput={(event) => onChange(event.currentTarget.value)}
        {...rest}
      />
    </div>
  );
}

/** Returns `value` as it was when it last stopped changing, so that typing does not send a request for every key. */
export function useSettled<Value>(value: Value, pauseMs = PAUSE_MS): Value {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), pauseMs);
    return () => clearTimeout(timer);
  }, [value, pauseMs]);
  return settled;
}

/** Returns whether every word of the query is in one of the texts. */
export function matches(query: string, texts: unknown[]): boolean {
  const all = texts.join(" ").toLowerCase();
  const words = query.toLowerCase().split(/\s+/);
  return words.every((word) => all.includes(word));
}
