// One of several views at a time.

import type { LucideIcon } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";
import { useParam } from "../shell/address.ts";
import { mayLeave } from "../shell/unsaved.ts";

interface Tab<Id extends string = string> {
  id: Id;
  title: string;
  icon?: LucideIcon;
}

interface TabsProps<Id extends string> {
  label: string;
  tabs: readonly Tab<Id>[];
  chosen: Id;
  onChoose: (id: Id) => unknown;
  /** Whether the views hold unsaved changes of their own, so that leaving one asks first. */
  isGuarded?: boolean;
  /** The chosen view. */
  children: ComponentChildren;
}

/** Returns the tab that the address names, or else the first, and a way to choose another. */
export function useTab<Id extends string>(tabs: readonly { id: Id }[]): [Id, (id: Id) => void] {
  const [named, setNamed] = useParam("tab");
  const first = tabs[0].id;
  return [tabs.find(({ id }) => id === named)?.id ?? first, (id) => setNamed(id === first ? "" : id)];
}

export function Tabs<Id extends string>({ label, tabs, chosen, onChoose, isGuarded, children }: TabsProps<Id>) {
  const name = useId();
  const list = useRef<HTMLDivElement>(null);
  const current = tabs.findIndex(({ id }) => id === chosen);

  // The focus goes with the choice, after a question's dialog has given it back.
  useLayoutEffect(() => {
    if (!list.current?.contains(document.activeElement)) return;
    list.current.querySelector<HTMLElement>("[aria-selected=true]")?.focus();
  }, [chosen]);

  async function choose(index: number) {
    if (index === current || (isGuarded && !(await mayLeave()))) return;
    onChoose(tabs[index].id);
  }

  function onKeyDown(event: KeyboardEvent) {
    const targets: Record<string, number> = { ArrowLeft: current - 1, ArrowRight: current + 1, Home: 0, End: -1 };
    if (!Object.hasOwn(targets, event.key) || event.altKey || event.metaKey) return;
    event.preventDefault();
    void choose((targets[event.key] + tabs.length) % tabs.length);
  }

  return (
    <div class="stack">
      <div ref={list} class="tabs" role="tablist" aria-label={label} onKeyDown={onKeyDown}>
        {tabs.map(({ id, title, icon: Icon }, index) => (
          <button
            key={id}
            id={`${name}-${index}`}
            type="button"
            role="tab"
            aria-selected={index === current}
            aria-controls={name}
            tabIndex={index === current ? 0 : -1}
            onClick={() => choose(index)}
          >
            {Icon && <Icon aria-hidden />}
            {title}
          </button>
        ))}
      </div>
      <div key={chosen} id={name} class="stack" role="tabpanel" aria-labelledby={`${name}-${current}`}>
        {children}
      </div>
    </div>
  );
}
