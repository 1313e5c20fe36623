// How to begin, and the console's words, explained.

import { BookA, Footprints } from "lucide-preact";
import { t } from "../shell/index.ts";
import { Heading, Panel } from "../widgets/index.ts";
import { ConnectPanel } from "./connect.tsx";

const STEPS = ["bring", "play", "return"];
const WORDS = [
  ...["card", "book", "preset", "regex", "persona", "profile", "group", "defaults"],
  ...["story", "turn", "state", "pin", "chapter", "stage"],
  ...["provider", "token", "cache", "revision", "finding"],
];

export function HelpPage() {
  return (
    <>
      <Heading title={t("help-title")} />
      <div class="tiles help-start">
        <Panel title={t("help-steps")} icon={Footprints}>
          <ol class="help-steps">
            {STEPS.map((step) => (
              <li key={step}>{t(`help-step-${step}`)}</li>
            ))}
          </ol>
        </Panel>
        <ConnectPanel />
      </div>
      <Panel title={t("help-words")} icon={BookA}>
        <dl class="tiles help-words">
          {WORDS.map((word) => (
            <div key={word}>
              <dt>{t(`help-word-${word}`)}</dt>
              <dd>{t(`help-meaning-${word}`)}</dd>
            </div>
          ))}
        </dl>
      </Panel>
    </>
  );
}
