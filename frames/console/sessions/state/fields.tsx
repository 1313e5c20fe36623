// A field for each value of a game's state, whatever its shape.

import { Plus, X } from "lucide-preact";
import { useMemo, useRef, useState } from "preact/hooks";
import {
  type Bound,
  isObject,
  type Json,
  type JsonObject,
  NumberField,
  SwitchField,
  TextAreaField,
  TextField,
} from "../../forms/index.ts";
import { t } from "../../shell/index.ts";
import { Button, Fold, IconButton, LongList, showDialog } from "../../widgets/index.ts";
import { NewValueDialog } from "./new-value.tsx";
import { blankLike, BLANKS, hasPairShape, isNested, isPair, type Kind } from "./values.ts";

const LONGEST_LINE = 40;
/** Deeper groups start folded. */
const OPEN_DEPTH = 3;

interface Place {
  label: string;
  depth: number;
}

/** Returns a way to read what was last drawn, for a dialog that stays open while turns change it. */
function useLatest<Value>(value: Value) {
  const latest = useRef(value);
  latest.current = value;
  return () => latest.current;
}

/** The members of a group. Those whose names begin with `$` are the card's own bookkeeping, and are left out. */
export function Members({ label, depth, ...group }: Place & Bound<JsonObject>) {
  const latest = useLatest(group);
  const [added, setAdded] = useState<string[]>([]);
  const shown = Object.keys(group.value).filter((name) => !name.startsWith("$") || added.includes(name));
  // Single fields fill rows together, so they come before the groups. Typing must not move one.
  const rank = (name: string) => Number(isNested(group.value[name] ?? null));
  const names = useMemo(() => shown.toSorted((one, other) => rank(one) - rank(other)), [JSON.stringify(shown)]);
  const set = (name: string, value: Json) => latest().onChange({ ...latest().value, [name]: value });
  const remove = (gone: string) =>
    group.onChange(Object.fromEntries(Object.entries(group.value).filter(([name]) => name !== gone)));

  function add(kind: Kind, name: string) {
    set(name, BLANKS[kind]);
    setAdded([...added, name]);
  }

  const title = t("state-add-to", { name: label });
  const askForNew = () =>
    void showDialog((close) => (
      <NewValueDialog title={title} taken={Object.keys(group.value)} onAdd={add} onClose={close} />
    ));
  return (
    <>
      <LongList items={names} class="state-values" atLeast={added.length > 0 ? names.length : 0}>
        {(name) => (
          <Variable
            key={name}
            label={name}
            depth={depth}
            value={group.value[name] ?? null}
            onChange={(value) => set(name, value)}
            onRemove={() => remove(name)}
          />
        )}
      </LongList>
      <AddButton label={title} onClick={askForNew} />
    </>
  );
}

function Items({ label, depth, ...list }: Place & Bound<Json[]>) {
  const latest = useLatest(list);
  const [hasAdded, setAdded] = useState(false);
  const title = t("state-add-to", { name: label });

  function append(item: Json) {
    latest().onChange([...latest().value, item]);
    setAdded(true);
  }

  function add() {
    const last = list.value.at(-1);
    if (last !== undefined) return append(blankLike(last));
    void showDialog((close) => <NewValueDialog title={title} onAdd={(kind) => append(BLANKS[kind])} onClose={close} />);
  }

  return (
    <>
      <LongList items={list.value} class="state-values state-items" atLeast={hasAdded ? list.value.length : 0}>
        {(item, index) => (
          <Variable
            key={index}
            label={t("state-item", { list: label, number: index + 1 })}
            depth={depth}
            value={item}
            onChange={(value) => list.onChange(list.value.with(index, value))}
            onRemove={() => list.onChange(list.value.toSpliced(index, 1))}
          />
        )}
      </LongList>
      <AddButton label={title} onClick={add} />
    </>
  );
}

function AddButton({ label, onClick }: { label: string; onClick: () => void }) {
  return (
    <Button kind="quiet" class="state-add" icon={Plus} aria-label={label} onClick={onClick}>
      {t("state-add")}
    </Button>
  );
}

function Variable({ label, depth, value, onChange, onRemove }: Place & Bound<Json> & { onRemove: () => void }) {
  // It is decided once, since a list of two texts must not turn into a pair while it is typed in.
  const [wasPair] = useState(isPair(value));
  const pair = wasPair && hasPairShape(value) ? value : undefined;
  const own = pair ? { value: pair[0], onChange: (first: Json) => onChange([first, pair[1]]) } : { value, onChange };
  const isGroup = typeof own.value === "object" && own.value !== null;
  return (
    <div class={isGroup ? "state-variable nested" : "state-variable"}>
      {isGroup ? (
        <Group label={label} hint={pair?.[1]} depth={depth + 1} {...own} />
      ) : (
        <Scalar label={label} hint={pair?.[1]} {...own} />
      )}
      <IconButton icon={X} class="state-remove" label={t("state-remove", { name: label })} onClick={onRemove} />
    </div>
  );
}

function Group({ label, hint, depth, value, onChange }: Place & Bound<Json> & { hint?: string }) {
  return (
    <div class="state-group" role="group" aria-label={label}>
      <Fold summary={label} isOpen={depth < OPEN_DEPTH}>
        {hint && <small class="hint">{hint}</small>}
        {Array.isArray(value) && <Items label={label} depth={depth} value={value} onChange={onChange} />}
        {isObject(value) && <Members label={label} depth={depth} value={value} onChange={onChange} />}
      </Fold>
    </div>
  );
}

function Scalar({ value, ...field }: Bound<Json> & { label: string; hint?: string }) {
  const text = typeof value === "string" ? value : "";
  const [wasLong] = useState(text.length > LONGEST_LINE);
  if (typeof value === "number") return <NumberField {...field} value={value} required />;
  if (typeof value === "boolean") return <SwitchField {...field} value={value} />;
  // A one-line field would drop a text's line breaks.
  const Text = wasLong || text.includes("\n") ? TextAreaField : TextField;
  return <Text {...field} value={text} />;
}
