// The library items that a profile names.

import { Plus, X } from "lucide-preact";
import { type Bound, FieldGroup } from "../forms/index.ts";
import { pickItem } from "../library/picker.tsx";
import { Portrait } from "../library/portrait.tsx";
import { useItem } from "../library/queries.ts";
import { href, RequestError, t } from "../shell/index.ts";
import { Button, IconButton } from "../widgets/index.ts";
import type { Sheet } from "./setting.tsx";

export const FACE_WIDTH = 320;

interface ItemProps {
  id: string;
  /** Whose library it is in, if the admin is reading another's. */
  player?: string;
}

export function ItemFace({ id, player, shape }: ItemProps & { shape: "square" | "round" }) {
  const item = useItem(id, player).data ?? { id, name: id, has_portrait: false };
  return <Portrait item={item} width={FACE_WIDTH} player={player} shape={shape} />;
}

/** An item's name, which leads to its page. */
export function ItemName({ id, player }: ItemProps) {
  const { data, error } = useItem(id, player);
  if (error && !data) {
    const isGone = error instanceof RequestError && error.status === 404;
    return <span class="grow error">{isGone ? t("profile-item-gone", { id }) : error.message}</span>;
  }
  const name = data?.name ?? id;
  if (player && !data?.shared) return <span class="grow clip">{name}</span>;
  return (
    <a class="grow clip" href={href`#/library/${id}`}>
      {name}
    </a>
  );
}

export function RemoveButton({ id, onClick }: { id: string; onClick: () => void }) {
  const name = useItem(id).data?.name ?? id;
  return <IconButton icon={X} label={t("profile-remove-item", { name })} onClick={onClick} />;
}

interface OneProps extends Bound<string | null> {
  sheet: Sheet;
  kind: "card" | "preset" | "persona";
  label: string;
  hint?: string;
}

export function OneItem({ sheet: { player }, kind, label, hint, value: id, onChange }: OneProps) {
  async function choose() {
    const item = await pickItem(kind);
    if (item) onChange(item.id);
  }

  return (
    <FieldGroup label={label} hint={hint}>
      <div class="profile-item">
        {id && kind !== "preset" && <ItemFace id={id} player={player} shape="round" />}
        {id ? <ItemName id={id} player={player} /> : <span class="grow muted">{t("profile-none")}</span>}
        {!player && (
          <Button kind="quiet" aria-label={t(`profile-choose-${kind}`)} onClick={choose}>
            {t("profile-pick")}
          </Button>
        )}
        {!player && id && <RemoveButton id={id} onClick={() => onChange(null)} />}
      </div>
    </FieldGroup>
  );
}

interface ManyProps extends Bound<string[]> {
  sheet: Sheet;
  kind: "book" | "regex" | "script";
}

export function ManyItems({ sheet: { player }, kind, value: ids, onChange }: ManyProps) {
  async function add() {
    const item = await pickItem(kind);
    if (item && !ids.includes(item.id)) onChange([...ids, item.id]);
  }

  return (
    <FieldGroup label={t(`profile-list-${kind}`)}>
      {ids.map((id) => (
        <div key={id} class="profile-item">
          <ItemName id={id} player={player} />
          {!player && <RemoveButton id={id} onClick={() => onChange(ids.filter((other) => other !== id))} />}
        </div>
      ))}
      {player && ids.length === 0 && <span class="muted">{t("profile-none")}</span>}
      {!player && (
        <Button key="add" class="profile-add" icon={Plus} onClick={add}>
          {t(`profile-add-${kind}`)}
        </Button>
      )}
    </FieldGroup>
  );
}
