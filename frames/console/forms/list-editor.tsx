// Editing a list whose members fold: lore entries, rules, modules, greetings. It draws one page, however long it is.

import { ChevronLeft, ChevronRight, Plus } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { t } from "../shell/index.ts";
import { Button, confirm, IconButton, SearchBox } from "../widgets/index.ts";
import type { Bound } from "./bound.ts";
import { CodeField } from "./code.tsx";
import { type Caption, ListMember } from "./list-member.tsx";
import { searchFor } from "./list-search.ts";

const PAGE_SIZE = 50;
const SEARCH_FROM = 8;

const pageOf = (index: number) => Math.floor(index / PAGE_SIZE);

function ignoreEnterInInput(event: KeyboardEvent) {
  if (event.key === "Enter" && event.target instanceof HTMLInputElement) event.preventDefault();
}

let lastId = 0;

/** Returns an id for each member, to be moved along with it: a member itself is replaced at every change. */
function useIds(count: number) {
  const ids = useRef<number[]>([]);
  if (ids.current.length !== count) {
    ids.current = Array.from({ length: count }, (_, index) => ids.current[index] ?? ++lastId);
  }
  return ids;
}

function Pager({ page, count, onTurn }: { page: number; count: number; onTurn: (page: number) => void }) {
  if (count <= PAGE_SIZE) return null;
  const last = Math.min(count, (page + 1) * PAGE_SIZE);
  return (
    <div class="list-pager">
      <IconButton
        icon={ChevronLeft}
        label={t("form-previous-page")}
        disabled={page === 0}
        onClick={() => onTurn(page - 1)}
      />
      <span role="status">{t("form-page", { first: page * PAGE_SIZE + 1, last, count })}</span>
      <IconButton
        icon={ChevronRight}
        label={t("form-next-page")}
        disabled={last === count}
        onClick={() => onTurn(page + 1)}
      />
    </div>
  );
}

interface ListProps<Member> {
  value: readonly Member[];
  onChange: (members: Member[]) => void;
  make: () => Member;
  describe: (member: Member, index: number) => Caption;
  edit: (member: Bound<Member>, index: number) => ComponentChildren;
  addLabel: string;
  /** Whether members can be moved. */
  isOrdered?: boolean;
  /** The index of a member that is open, and in view, when the list first appears. */
  opened?: number;
}

export function ListEditor<Member>(props: ListProps<Member>) {
  const { value: members, onChange, make, describe, edit, addLabel, isOrdered = true, opened = -1 } = props;
  const ids = useIds(members.length);
  const firstOpen: number | undefined = ids.current[opened];
  const [open, setOpen] = useState(firstOpen ? [firstOpen] : []);
  const [query, setQuery] = useState("");
  const [wantedPage, setPage] = useState(firstOpen ? pageOf(opened) : 0);
  const root = useRef<HTMLDivElement>(null);
  /** The selector of what is to get the focus once it is drawn. */
  const nextFocus = useRef(firstOpen ? `[data-member="${firstOpen}"] > button` : undefined);

  useLayoutEffect(() => {
    const target = nextFocus.current && root.current?.querySelector<HTMLElement>(nextFocus.current);
    if (!target) return;
    nextFocus.current = undefined;
    target.focus({ preventScroll: true });
    target.closest("li")?.scrollIntoView({ block: "nearest" });
  });

  // An open member stays, though an edit may have taken the words out of it.
  const matches = searchFor(query);
  const found = [...members.keys()].filter((index) => matches(members[index]) || open.includes(ids.current[index]));
  const page = Math.min(wantedPage, pageOf(Math.max(0, found.length - 1)));

  function search(text: string) {
    setQuery(text);
    setOpen([]);
    setPage(0);
  }

  function add() {
    const id = ++lastId;
    ids.current = [...ids.current, id];
    nextFocus.current = `[data-member="${id}"] > button`;
    setOpen([id]);
    setQuery("");
    setPage(pageOf(members.length));
    onChange([...members, make()]);
  }

  function move(from: number, to: number) {
    const swapped = <Item,>(list: readonly Item[]) => list.with(from, list[to]).with(to, list[from]);
    if (pageOf(to) !== page) nextFocus.current = `[data-member="${ids.current[from]}"] > button`;
    ids.current = swapped(ids.current);
    setQuery("");
    setPage(pageOf(to));
    onChange(swapped(members));
  }

  async function remove(index: number, title: string) {
    const question = {
      title: t("form-remove-title", { title }),
      body: t("form-remove-effect"),
      action: t("form-remove"),
    };
    if (!(await confirm({ ...question, isDangerous: true }))) return;
    ids.current = ids.current.toSpliced(index, 1);
    nextFocus.current = ":scope > .list-tools > button";
    onChange(members.toSpliced(index, 1));
  }

  function draw(index: number) {
    const id = ids.current[index];
    const caption = describe(members[index], index);
    const isOpen = open.includes(id);
    const moves = {
      canGoUp: index > 0,
      canGoDown: index < members.length - 1,
      move: (by: number) => move(index, index + by),
    };
    return (
      <ListMember
        key={id}
        id={id}
        caption={caption}
        isOpen={isOpen}
        onToggle={() => setOpen(isOpen ? open.filter((each) => each !== id) : [...open, id])}
        moves={isOrdered ? moves : undefined}
        onRemove={() => remove(index, caption.title)}
      >
        {isOpen &&
          edit({ value: members[index], onChange: (changed) => onChange(members.with(index, changed)) }, index)}
      </ListMember>
    );
  }

  return (
    <div class="list-editor" ref={root}>
      {/* Enter in the search box would save the form. */}
      <div class="list-tools" onKeyDown={ignoreEnterInInput}>
        {(members.length >= SEARCH_FROM || query !== "") && (
          <SearchBox label={t("form-search")} value={query} onChange={search} />
        )}
        <Button icon={Plus} onClick={add}>
          {addLabel}
        </Button>
        <Pager page={page} count={found.length} onTurn={setPage} />
      </div>
      {found.length > 0 && (
        <ul class="list-members">{found.slice(page * PAGE_SIZE, (page + 1) * PAGE_SIZE).map(draw)}</ul>
      )}
      {found.length === 0 && query !== "" && <p class="muted">{t("form-nothing-found")}</p>}
    </div>
  );
}

interface TextsProps extends Pick<ListProps<string>, "value" | "onChange" | "addLabel" | "opened"> {
  titleOf: (index: number) => string;
}

/** A `ListEditor` of texts. */
export function TextsEditor({ titleOf, ...list }: TextsProps) {
  return (
    <ListEditor
      {...list}
      make={() => ""}
      describe={(text, index) => ({ title: titleOf(index), detail: text })}
      edit={(text) => <CodeField label={t("form-text")} {...text} />}
    />
  );
}
