// What a sample turn comes to: the new state, what was refused, and the card's panel.

import { Gamepad2, PanelTop } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Difference, isSame } from "../forms/index.ts";
import { type Schemas, t } from "../shell/index.ts";
import { Bullets, Fold, Notice, Panel, ScrollBox } from "../widgets/index.ts";

type Trial = Schemas["TrialResult"];

const FIRST_HEIGHT = 120;
const MAX_HEIGHT = 2000;

export function StatePanel({ trial: { state, state_before: before, refusals } }: { trial: Trial }) {
  if (!state && refusals.length === 0) return null;
  return (
    <Panel icon={Gamepad2} title={t("editor-trial-new-state")}>
      {refusals.length > 0 && (
        <Notice tone="warning">
          {t("editor-trial-refused", { count: refusals.length })}
          <Bullets lines={refusals} />
        </Notice>
      )}
      {isSame(before, state) ? (
        <p class="muted">{t("editor-trial-no-change")}</p>
      ) : (
        <Difference before={before} after={state} />
      )}
      <Fold summary={t("editor-trial-whole-state")}>
        <ScrollBox label={t("editor-trial-whole-state")}>
          <pre>{JSON.stringify(state, null, 2)}</pre>
        </ScrollBox>
      </Fold>
    </Panel>
  );
}

interface CardPanelProps {
  panel: Schemas["TrialPanel"];
  /** Called when a button in the panel writes the player's line. */
  onLine: (line: string) => void;
}

/** The card's code runs on the side port, in the page that a chat client would embed. */
export function CardPanel(props: CardPanelProps) {
  const [height, setHeight] = useState(FIRST_HEIGHT);
  return (
    <Panel icon={PanelTop} title={t("editor-trial-panel")}>
      <PanelFrame key={JSON.stringify(props.panel)} {...props} height={height} onHeight={setHeight} />
    </Panel>
  );
}

function PanelFrame({
  panel,
  onLine,
  height,
  onHeight,
}: CardPanelProps & { height: number; onHeight: (height: number) => void }) {
  const frame = useRef<HTMLIFrameElement>(null);
  useLayoutEffect(() => {
    function onMessage({ source, data }: MessageEvent) {
      const page = frame.current?.contentWindow;
      if (!page || source !== page) return;
      // The page has no origin that could be named.
      if (data?.type === "trial:ready") page.postMessage(panel.message, "*");
      if (data?.type === "iframe:height") onHeight(Math.min(MAX_HEIGHT, Number(data.height) || 0));
      if (data?.type === "input:prompt" || data?.type === "input:prompt:submit") onLine(String(data.text));
    }
    addEventListener("message", onMessage);
    return () => removeEventListener("message", onMessage);
  }, []);
  return (
    <iframe ref={frame} class="editor-trial-frame" title={t("editor-trial-panel")} src={panel.url} style={{ height }} />
  );
}
