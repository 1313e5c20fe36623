// Exporting everything as one file.

import { Download } from "lucide-preact";
import { api, download, isPlayer, t } from "../shell/index.ts";
import { Button, confirm } from "../widgets/index.ts";

async function exportAll() {
  const body = t(isPlayer ? "library-export-about-player" : "library-export-about");
  if (await confirm({ title: t("library-export"), body, action: t("library-download") })) {
    await download(api.GET("/export", { parseAs: "stream" }));
  }
}

export function ExportButton() {
  return (
    <Button icon={Download} onClick={exportAll}>
      {t("library-export")}
    </Button>
  );
}
