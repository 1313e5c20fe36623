// The sites and tunnels that have been let in.

import { ShieldCheck } from "lucide-preact";
import { t } from "../shell/index.ts";
import { Button, Panel } from "../widgets/index.ts";
import { type Access, type AllowedList, disallow } from "./access.ts";

const LISTS: AllowedList[] = ["allowed_origins", "allowed_hosts"];

export function AllowedPanel({ access }: { access: Access }) {
  const added = LISTS.flatMap((list) => access[list].map((name) => ({ list, name })));
  const configured = LISTS.flatMap((list) => access.config[list]);
  if (added.length + configured.length === 0) return null;
  return (
    <Panel title={t("connect-allowed")} icon={ShieldCheck} about={t("connect-allowed-about")}>
      <div>
        {added.map(({ list, name }) => (
          <div key={name} class="line">
            <span class="grow clip">{name}</span>
            <Button aria-label={t("connect-remove-named", { name })} onClick={() => disallow(list, name)}>
              {t("connect-remove")}
            </Button>
          </div>
        ))}
        {configured.map((name) => (
          <div key={name} class="line">
            <span class="grow clip">{name}</span>
            <span class="muted">{t("connect-from-config")}</span>
          </div>
        ))}
      </div>
    </Panel>
  );
}
