// The editor of one document: its name and its tabs, beside its trial.

import { Fragment } from "preact";
import { useRef, useState } from "preact/hooks";
import { type Draft, DraftForm, JsonField, mayHideFields, member, TextField } from "../forms/index.ts";
import { type Schemas, t } from "../shell/index.ts";
import { Panel, Tabs, useTab } from "../widgets/index.ts";
import { type EditableKind, EDITORS } from "./kinds.ts";
import { Members } from "./members.ts";
import { PortraitField } from "./portrait.tsx";
import { Revisions } from "./revisions.tsx";
import { placeOf, SECTION_ICONS, type SectionId, type Sections } from "./sections.ts";
import type { Edited } from "./storage.ts";
import { TrialPane } from "./trial.tsx";

interface EditorProps {
  kind: EditableKind;
  draft: Draft<Edited>;
  /** Left out while the item is new. */
  item?: Schemas["LibraryItem"];
}

export function Editor({ kind, draft, item }: EditorProps) {
  /** Where a finding last led. Each jump draws its section anew. */
  const [jump, setJump] = useState<{ count: number; index?: number }>({ count: 0 });
  const top = useRef<HTMLDivElement>(null);
  const document = new Members(member(draft, "document"));
  const name = EDITORS[kind].nameIn?.(document) ?? member(draft, "name");

  const sections: Sections = {
    ...EDITORS[kind].sections({ document, opened: jump.index, portrait: <PortraitField item={item} /> }),
    source: () => <JsonField label={t("editor-json")} hint={t("editor-json-hint")} {...document.whole} />,
    ...(item && { revisions: () => <Revisions id={item.id} draft={draft} /> }),
  };
  const tabs = (Object.keys(sections) as SectionId[]).map((id) => ({
    id,
    title: t(`editor-tab-${id}`),
    icon: SECTION_ICONS[id],
  }));
  const [chosen, setChosen] = useTab(tabs);

  async function choose(id: SectionId) {
    if (!(await mayHideFields(draft))) return;
    setJump({ count: jump.count });
    setChosen(id);
  }

  async function goTo({ pointer }: Schemas["ItemFinding"]) {
    if (!(await mayHideFields(draft))) return;
    const { section, index } = placeOf(pointer, draft.value.document);
    top.current?.scrollIntoView();
    setJump({ count: jump.count + 1, index });
    setChosen(section && section in sections ? section : tabs[0].id);
  }

  return (
    <div class="editing" ref={top}>
      <DraftForm draft={draft}>
        <Panel>
          <TextField
            label={t("editor-name")}
            title={t("editor-name-needed")}
            required
            pattern=".*\S.*"
            autocomplete="off"
            autofocus={!item}
            // A new name would write the source anew, over text that is not valid yet.
            readOnly={draft.blockers.all.length > 0}
            {...name}
          />
          <Tabs label={t("editor-sections")} tabs={tabs} chosen={chosen} onChoose={choose}>
            <Fragment key={jump.count}>{sections[chosen]?.()}</Fragment>
          </Tabs>
        </Panel>
      </DraftForm>
      <TrialPane document={draft.value.document} item={item?.id} onFinding={goTo} />
    </div>
  );
}
