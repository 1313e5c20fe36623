// The drop zone, an import's progress, and the reports. They stay above every page until they are closed.

import { CircleCheck, TriangleAlert, Upload, X } from "lucide-preact";
import { t } from "../shell/index.ts";
import { useStore } from "../shell/store.ts";
import { Fold, IconButton } from "../widgets/index.ts";
import { type ImportRun, useEarlierImport, useOwnImport } from "./backups.ts";
import { useDrops } from "./drop.ts";
import { type Outcome, outcomes } from "./outcomes.ts";
import { type Sending, sending } from "./queue.ts";
import { Headline, Report, sourceName } from "./report.tsx";
import "./uploads.css";

export function Uploads() {
  const isDragging = useDrops();
  const upload = useStore(sending);
  const ownRun = useOwnImport(upload?.share === 1);
  const earlierRun = useEarlierImport();
  const finished = useStore(outcomes);
  const run = upload ? ownRun : earlierRun;
  const progress = run ? progressOfRun(run) : upload && progressOfUpload(upload);
  return (
    <>
      {isDragging && (
        <div class="uploads-drop-zone">
          <Upload aria-hidden />
          {t("uploads-drop-here")}
        </div>
      )}
      {(progress || finished.length > 0) && (
        <section class="panel stack uploads" aria-label={t("uploads-title")}>
          {progress && (
            <div class="stack tight">
              <span class="clip">{progress.text}</span>
              <progress aria-label={t("uploads-progress")} value={progress.share || 0} />
            </div>
          )}
          {finished
            .map((outcome, index) => (
              <Finished key={index} outcome={outcome} isLatest={index === finished.length - 1} />
            ))
            .reverse()}
        </section>
      )}
    </>
  );
}

const progressOfRun = ({ filename, done, total }: ImportRun) => ({
  text: t("uploads-importing", { name: sourceName(filename), done, total }),
  share: done / total,
});

function progressOfUpload({ name: source, index, count, share }: Sending) {
  const name = sourceName(source);
  const text =
    count > 1 ? t("uploads-sending-one-of", { name, number: index + 1, count }) : t("uploads-sending", { name });
  return { text, share: (index + share) / count };
}

function closeAll() {
  outcomes.set([]);
  document.querySelector("main")?.focus();
}

/** An earlier drop is folded to its totals, unless something of it was skipped. */
function Finished({ outcome, isLatest }: { outcome: Outcome; isLatest: boolean }) {
  const hasSkipped = outcome.skipped.length > 0;
  if (!isLatest) {
    return (
      <Fold summary={<Headline outcome={outcome} />} isOpen={hasSkipped}>
        <Report outcome={outcome} />
      </Fold>
    );
  }
  const Icon = hasSkipped ? TriangleAlert : CircleCheck;
  return (
    <div class="stack tight">
      <div class="uploads-head" data-tone={hasSkipped ? "warning" : "good"}>
        <Icon aria-hidden />
        <div class="grow" role="status">
          <Headline outcome={outcome} />
        </div>
        <IconButton icon={X} label={t("uploads-close")} onClick={closeAll} />
      </div>
      <Report outcome={outcome} />
    </div>
  );
}
