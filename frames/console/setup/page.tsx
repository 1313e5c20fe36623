// The page that adds a provider, or changes one.

import { SearchX } from "lucide-preact";
import { type PageProps, t } from "../shell/index.ts";
import { EmptyState, Heading, Loaded, Panel } from "../widgets/index.ts";
import { ProviderForm } from "./form.tsx";
import { type Provider, useProviders } from "./providers.ts";

export function ProviderPage({ id: name }: PageProps) {
  function draw(providers: Provider[]) {
    const stored = providers.find((provider) => provider.name === name && provider.source === "console");
    if (name && !stored) return <EmptyState icon={SearchX} title={t("setup-not-saved-here", { name })} />;
    return (
      <Panel>
        <ProviderForm providers={providers} stored={stored} next="#/providers" />
      </Panel>
    );
  }
  return (
    <div class="stack narrow">
      <Heading title={name || t("setup-add")} back={{ href: "#/providers", label: t("setup-providers") }} />
      <Loaded query={useProviders()}>{draw}</Loaded>
    </div>
  );
}
