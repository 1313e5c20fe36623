// Saving an item as a file.

import { Download } from "lucide-preact";
import { api, download, t } from "../shell/index.ts";
import { Button, formatTime, Panel } from "../widgets/index.ts";
import { factLine } from "./kinds.ts";
import { type Item, ofItem } from "./queries.ts";

const FORMAT_NAMES = { png: "PNG", charx: "CHARX", v3: "V3 JSON", v2: "V2 JSON", json: "JSON" };

type Format = keyof typeof FORMAT_NAMES;

function formatsOf({ kind, container }: Item): Format[] {
  if (kind === "card") return ["png", "charx", "v3", "v2"];
  return container === "json" || kind === "chat" ? [] : ["json"];
}

export function DownloadsPanel({ item }: { item: Item }) {
  const { id, filename, saved_ms: saved } = item;
  const saveOriginal = () => download(api.GET("/library/{id}/original", { ...ofItem(id), parseAs: "stream" }));
  const saveAs = (format: Format) =>
    download(api.GET("/library/{id}/export", { params: { path: { id }, query: { format } }, parseAs: "stream" }));
  return (
    <Panel
      title={t("library-download")}
      icon={Download}
      about={factLine(filename, t("library-saved", { time: formatTime(saved) }))}
    >
      <div class="row">
        <Button onClick={saveOriginal}>{t("library-download-original")}</Button>
        {formatsOf(item).map((format) => (
          <Button key={format} onClick={() => saveAs(format)}>
            {FORMAT_NAMES[format]}
          </Button>
        ))}
      </div>
    </Panel>
  );
}
