// What stops a form from being saved, where the browser's own validation cannot see it.

import { createContext } from "preact";
import { useContext, useLayoutEffect, useMemo, useState } from "preact/hooks";

interface Block {
  message: string;
  /** Whether it stands for text that the user typed, which the form's value does not hold. */
  holdsText: boolean;
}

export interface Blockers {
  all: Block[];
  /** Returns the function that takes `block` away again. */
  add: (block: Block) => () => void;
}

export const AddBlocker = createContext<Blockers["add"] | undefined>(undefined);

/** Collects the `Blocker`s of one form. */
export function useBlockers(): Blockers {
  const [all, setAll] = useState<Block[]>([]);
  const add = useMemo(
    () => (block: Block) => {
      setAll((blocks) => [...blocks, block]);
      return () => setAll((blocks) => blocks.filter((each) => each !== block));
    },
    [],
  );
  return { all, add };
}

interface BlockerProps {
  children: string;
  /** What the form's bar says instead, which may be far from here. */
  inBar?: string;
  holdsText?: boolean;
}

/** Shows a sentence, and stops the form around it from being saved. */
export function Blocker({ children, inBar: message = children, holdsText = false }: BlockerProps) {
  const add = useContext(AddBlocker);
  useLayoutEffect(() => add?.({ message, holdsText }), [add, message, holdsText]);
  return (
    <p class={holdsText ? "error" : "muted"} role="status">
      {children}
    </p>
  );
}
