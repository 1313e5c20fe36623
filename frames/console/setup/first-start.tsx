// The first start: from no provider to one that has answered.

import { LibraryBig, PlugZap } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { t } from "../shell/index.ts";
import { Heading, LinkButton, Loaded, Notice, Panel } from "../widgets/index.ts";
import { ConnectPanel } from "./connect.tsx";
import { ProviderForm } from "./form.tsx";
import { type Provider, useProviders } from "./providers.ts";

/** Shows the provider form while there is no provider, and after that its children. */
export function FirstStart({ children }: { children: ComponentChildren }) {
  function draw(providers: Provider[]) {
    if (providers.length === 0) return <Welcome />;
    const unusable = providers.find(({ problem }) => problem);
    return (
      <>
        {unusable && (
          <Notice tone="danger">
            {t("setup-unusable", { name: unusable.name })} <a href="#/providers">{t("setup-see-why")}</a>
          </Notice>
        )}
        {children}
      </>
    );
  }
  return <Loaded query={useProviders()}>{draw}</Loaded>;
}

export function Welcome() {
  return (
    <div class="stack narrow">
      <Heading title={t("setup-welcome")} about={t("setup-welcome-about")} />
      <Panel title={t("setup-choose")} icon={PlugZap} about={t("setup-choose-about")}>
        <ProviderForm providers={[]} next="#/connected" />
      </Panel>
      <p class="muted">
        {t("setup-skip-effect")} <a href="#/library">{t("setup-skip")}</a>
      </p>
    </div>
  );
}

export function ConnectedPage() {
  return (
    <div class="stack narrow">
      <Heading title={t("setup-connected")} />
      <Notice tone="good">{t("setup-connected-about")}</Notice>
      <ConnectPanel />
      <div class="row">
        <LinkButton href="#/library" kind="primary" icon={LibraryBig}>
          {t("setup-to-library")}
        </LinkButton>
      </div>
    </div>
  );
}
