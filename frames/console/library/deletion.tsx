// Deleting an item, once the user knows what depends on it.

import { language } from "../../common/words.js";
import { api, bodyOf, href, pageExit, type Schemas, t } from "../shell/index.ts";
import { Bullets, confirm } from "../widgets/index.ts";
import { type Item, ofItem } from "./queries.ts";

const MOST_NAMED = 5;

export async function deleteItem({ id, kind, name }: Item) {
  const leaveFor = pageExit();
  const effects = await bodyOf(api.GET("/library/{id}/deletion", ofItem(id)));
  const isConfirmed = await confirm({
    title: t("library-delete-question", { name }),
    body: <Bullets lines={inWords(effects)} />,
    action: t("library-delete"),
    isDangerous: true,
  });
  if (!isConfirmed) return;
  await api.DELETE("/library/{id}", ofItem(id));
  leaveFor(href`#/library?tab=${kind}`);
}

function inWords(effects: Schemas["DeletionEffects"]): string[] {
  const { deleted_profiles: deleted, changed_profiles: changed, broken_profiles: broken, chats } = effects;
  const lines = [
    t("library-delete-revisions"),
    deleted.length > 0 && t("library-delete-profiles", { count: deleted.length, names: listed(deleted) }),
    changed.length > 0 && t("library-delete-changes", { count: changed.length, names: listed(changed) }),
    broken.length > 0 && t("library-delete-breaks", { count: broken.length, names: listed(broken) }),
    effects.changes_defaults && t("library-delete-defaults"),
    chats > 0 && t("library-delete-chats", { count: chats }),
    t("library-delete-stories"),
  ];
  return lines.filter((line) => line !== false);
}

function listed(names: string[]): string {
  const shown = names.slice(0, MOST_NAMED).map((name) => `“${name}”`);
  if (names.length > MOST_NAMED) shown.push(t("library-delete-others", { count: names.length - MOST_NAMED }));
  return new Intl.ListFormat(language()).format(shown);
}
