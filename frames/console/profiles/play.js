// Starting a Session, and opening its stage.

import { api } from "../shell/api.js";
import { action } from "../widgets/buttons.js";

/** @type {(profile: string, properties?: Record<string, unknown>) => HTMLElement} */
export function playButton(profile, properties = { class: "primary" }) {
  const play = async () => {
    // A tab that is opened only after the answer counts as a pop-up.
    const tab = open("about:blank");
    try {
      const { stage_url: url } = await api("sessions", { json: { profile } });
      if (tab) tab.opener = null;
      (tab ?? window).location.assign(url);
    } catch (error) {
      tab?.close();
      throw error;
    }
  };
  return action("Play", play, properties);
}
