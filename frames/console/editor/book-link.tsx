// The world book that a card or a persona links to.

import { useQuery } from "@tanstack/preact-query";
import { X } from "lucide-preact";
import { type Bound, FieldGroup } from "../forms/index.ts";
import { pickItem } from "../library/picker.tsx";
import { api, bodyOf, href, t } from "../shell/index.ts";
import { Button, IconButton } from "../widgets/index.ts";

/** Asks the proxy which book a name leads to, so that the editor shows what would play. The answer is null for none. */
export const useLinkedBook = (name: string) =>
  useQuery({
    queryKey: ["link", name],
    queryFn: async () => (name ? (await bodyOf(api.GET("/link", { params: { query: { name } } }))).book : null),
    initialData: name ? undefined : null,
  });

/** A choice from the library. A name that came with the file stays until it is changed, as its book may come later. */
export function BookLinkField({ label, hint, value: name, onChange }: Bound<string> & { label: string; hint: string }) {
  const { data: book } = useLinkedBook(name);

  async function choose() {
    const chosen = await pickItem("book");
    if (chosen) onChange(chosen.name);
  }

  return (
    <FieldGroup label={label} hint={hint}>
      <div class="row editor-link">
        {book && (
          <a class="grow clip" href={href`#/library/${book.id}`}>
            {book.name}
          </a>
        )}
        {!book && name && <span class="grow">{book === null ? t("editor-link-missing", { name }) : name}</span>}
        {!name && <span class="grow muted">{t("editor-link-none")}</span>}
        <Button kind="quiet" onClick={choose}>
          {t("editor-link-choose")}
        </Button>
        {name && <IconButton icon={X} label={t("editor-link-remove")} onClick={() => onChange("")} />}
      </div>
    </FieldGroup>
  );
}
