// Starting a story, and opening its stage.

import { Play } from "lucide-preact";
import { api, bodyOf, t } from "../shell/index.ts";
import { Button } from "../widgets/index.ts";

/** `isInList` is for one of many such buttons, which is plainer and tells a screen reader its profile. */
export function PlayButton({ profile, isInList }: { profile: string; isInList?: boolean }) {
  async function play() {
    // A tab that is opened only after the answer counts as a pop-up.
    const tab = open("about:blank");
    try {
      const { stage_url: url } = await bodyOf(api.POST("/sessions", { body: { profile } }));
      if (tab) tab.opener = null;
      (tab ?? window).location.assign(url);
    } catch (error) {
      tab?.close();
      throw error;
    }
  }

  const look = isInList ? { "aria-label": t("profile-play-named", { name: profile }) } : { kind: "primary" as const };
  return (
    <Button {...look} icon={Play} onClick={play}>
      <span>{t("profile-play")}</span>
    </Button>
  );
}
