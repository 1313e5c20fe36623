// A group's members, and the settings of who speaks.

import { ArrowLeft, UsersRound } from "lucide-preact";
import { Blocker, type Bound, ChoiceField, Fields, member, NumberField, SwitchField } from "../forms/index.ts";
import { pickCards } from "../library/picker.tsx";
import { useItem } from "../library/queries.ts";
import { type Schemas, t } from "../shell/index.ts";
import { Button, IconButton, Panel } from "../widgets/index.ts";
import { ItemFace, ItemName, RemoveButton } from "./items.tsx";
import { bind, Setting, type Sheet } from "./setting.tsx";

type Member = Schemas["GroupMember"];

const ORDERS = ["natural", "list", "pooled", "manual"] as const;
const MODES = ["join", "swap"] as const;

export function GroupPanel({ sheet }: { sheet: Sheet }) {
  const members = bind(sheet, "members");

  async function choose() {
    const known = new Map(members.value.map((each) => [each.card, each]));
    const ids = await pickCards(t("group-choose-title"), [...known.keys()]);
    if (ids) members.onChange(ids.map((card) => known.get(card) ?? { card }));
  }

  const chooser = !sheet.player && <Button onClick={choose}>{t("group-choose")}</Button>;
  return (
    <Panel title={t("group-members")} icon={UsersRound} about={t("group-about")} actions={chooser}>
      {members.value.length === 0 && <Blocker>{t("group-empty")}</Blocker>}
      {members.value.length > 0 && (
        <div class="tiles group-members">
          {members.value.map(({ card }, place) => (
            <MemberTile key={card} members={members} place={place} player={sheet.player} />
          ))}
        </div>
      )}
      <Setting sheet={sheet} name="group">
        {(group) => (
          <Fields>
            <ChoiceField
              label={t("group-speakers")}
              choices={ORDERS.map((order) => [order, t(`group-order-${order}`)])}
              {...member(group, "order")}
            />
            <ChoiceField
              label={t("group-reads")}
              choices={MODES.map((mode) => [mode, t(`group-mode-${mode}`)])}
              {...member(group, "mode")}
            />
            <NumberField
              label={t("group-most-speakers")}
              placeholder={t("limits-none")}
              min={1}
              step={1}
              {...member(group, "max_speakers")}
            />
          </Fields>
        )}
      </Setting>
    </Panel>
  );
}

function MemberTile({ members, place, player }: { members: Bound<Member[]>; place: number; player?: string }) {
  const value = members.value[place];
  const own = { value, onChange: (changed: Member) => members.onChange(members.value.with(place, changed)) };
  const others = members.value.toSpliced(place, 1);
  const name = useItem(value.card, player).data?.name ?? value.card;
  return (
    <div class="group-member" data-muted={value.muted} role="group" aria-label={name}>
      <div class="profile-item">
        <ItemFace id={value.card} player={player} shape="round" />
        <ItemName id={value.card} player={player} />
        {!player && place > 0 && (
          <IconButton
            icon={ArrowLeft}
            label={t("group-earlier", { name })}
            onClick={() => members.onChange(others.toSpliced(place - 1, 0, value))}
          />
        )}
        {!player && <RemoveButton id={value.card} onClick={() => members.onChange(others)} />}
      </div>
      <ChoiceField
        label={t("group-talkativeness")}
        choices={[
          [null, t("group-talks-as-card")],
          [0, t("group-talks-never")],
          [0.25, t("group-talks-seldom")],
          [0.5, t("group-talks-half")],
          [0.75, t("group-talks-often")],
          [1, t("group-talks-always")],
        ]}
        {...member(own, "talkativeness")}
      />
      <SwitchField label={t("group-muted")} {...member(own, "muted")} />
    </div>
  );
}
