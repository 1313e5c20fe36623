// The Connect page: what to paste into a client, its requests as they arrive, and playing from a phone.

import { useState } from "preact/hooks";
import { t, useParam } from "../shell/index.ts";
import { Heading, Loaded } from "../widgets/index.ts";
import { type Access, makeKeyFor, useAccess } from "./access.ts";
import { AllowedPanel } from "./allowed.tsx";
import { ArrivalsPanel } from "./arrivals.tsx";
import { CLIENTS, nameOf } from "./clients.ts";
import { PhonePanel } from "./phone.tsx";
import { type Profile, useProfiles } from "./profiles.ts";
import { SettingsPanel } from "./settings.tsx";

export function ConnectPage() {
  const access = useAccess();
  const profiles = useProfiles();
  return (
    <>
      <Heading title={t("shell-section-connect")} about={t("connect-page-about")} />
      <Loaded query={profiles}>
        {(all) => <Loaded query={access}>{(allowed) => <Panels access={allowed} profiles={all} />}</Loaded>}
      </Loaded>
    </>
  );
}

function Panels({ access, profiles }: { access: Access; profiles: Profile[] }) {
  const [chosen, choose] = useParam("client");
  const client = CLIENTS.find(({ id }) => id === chosen) ?? CLIENTS[0];
  // A key is shown only while this page stays open.
  const [keys, setKeys] = useState<Record<string, string>>({});
  const keyName = client.place === "phone" ? "phone" : client.id;

  async function makeKey(name: string, purpose: string) {
    const key = await makeKeyFor(purpose);
    setKeys((made) => ({ ...made, [name]: key }));
  }

  const makePhoneKey = () => makeKey("phone", t("connect-phone-key-name"));
  const makeClientKey = keyName === "phone" ? makePhoneKey : () => makeKey(keyName, nameOf(client));
  const forClient = { access, client, hostKey: keys[keyName], onMakeKey: makeClientKey };
  return (
    <>
      <PhonePanel access={access} profiles={profiles} hostKey={keys.phone} onMakeKey={makePhoneKey} />
      <div class="tiles connect-columns">
        <SettingsPanel {...forClient} profiles={profiles} onChoose={choose} />
        <div class="stack">
          <ArrivalsPanel {...forClient} />
          <AllowedPanel access={access} />
        </div>
      </div>
    </>
  );
}
