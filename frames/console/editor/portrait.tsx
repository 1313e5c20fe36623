// A card's portrait, which is saved as soon as it is chosen.

import { ImageUp } from "lucide-preact";
import { FieldGroup } from "../forms/index.ts";
import { Portrait } from "../library/portrait.tsx";
import { ofItem } from "../library/queries.ts";
import { api, refreshed, type Schemas, t } from "../shell/index.ts";
import { useDropTarget } from "../uploads/drop.ts";
import { FileButton, toast } from "../widgets/index.ts";

/** `item` is left out for a card that is not saved yet. */
export function PortraitField({ item }: { item?: Schemas["LibraryItem"] }) {
  async function replace(id: string, picture: File) {
    await api.PUT("/library/{id}/portrait", {
      ...ofItem(id),
      body: picture,
      bodySerializer: (file) => file,
      headers: { "content-type": picture.type },
    });
    await refreshed();
    toast(t("editor-portrait-saved"));
  }

  const target = useDropTarget(([picture]) => item && replace(item.id, picture));

  return (
    <FieldGroup label={t("editor-portrait")} hint={item && t("editor-portrait-hint")}>
      {item ? (
        <div class="row editor-portrait" {...target}>
          <Portrait item={item} width={160} />
          <FileButton
            icon={ImageUp}
            accept="image/png,image/jpeg,image/webp,image/gif"
            onFiles={([picture]) => replace(item.id, picture)}
          >
            {t("editor-portrait-choose")}
          </FileButton>
        </div>
      ) : (
        <p class="muted">{t("editor-portrait-later")}</p>
      )}
    </FieldGroup>
  );
}
