// The list of providers.

import { Activity, Pencil, PlugZap, Plus, Star, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { api, bodyOf, href, probe, t } from "../shell/index.ts";
import { Badge, Button, confirm, Heading, LinkButton, Loaded, messageOf, Notice, Panel } from "../widgets/index.ts";
import { Welcome } from "./first-start.tsx";
import { type Provider, useProviders } from "./providers.ts";

export function ProvidersPage() {
  return (
    <Loaded query={useProviders()}>{(all) => (all.length === 0 ? <Welcome /> : <Providers providers={all} />)}</Loaded>
  );
}

function Providers({ providers }: { providers: Provider[] }) {
  return (
    <>
      <Heading title={t("setup-providers")} about={t("setup-providers-about")}>
        <LinkButton href="#/new-provider" kind="primary" icon={Plus}>
          {t("setup-add")}
        </LinkButton>
      </Heading>
      <div class="tiles setup-providers">
        {providers.map((provider) => (
          <ProviderPanel key={`${provider.source} ${provider.name}`} provider={provider} />
        ))}
      </div>
    </>
  );
}

function ProviderPanel({ provider }: { provider: Provider }) {
  const { name, is_default: isDefault, source, problem, warning } = provider;
  const [outcome, setOutcome] = useState<"asking" | "answered" | { failure: string }>();
  const params = { path: { name } };

  async function test() {
    setOutcome("asking");
    try {
      await probe.POST("/upstreams/{name}/test", { params });
      setOutcome("answered");
    } catch (error) {
      setOutcome({ failure: messageOf(error) });
    }
  }

  const badge = isDefault && (
    <Badge tone="accent" icon={Star}>
      {t("setup-default")}
    </Badge>
  );
  return (
    <Panel title={name} icon={PlugZap} actions={badge}>
      {problem ? <Notice tone="danger">{t("setup-not-in-use", { problem })}</Notice> : <Facts provider={provider} />}
      {warning && <Notice tone="warning">{warning}</Notice>}
      {source === "config" && <p class="muted">{t("setup-from-config")}</p>}
      <div class="row">
        {!problem && (
          <Button icon={Activity} aria-label={t("setup-test-named", { name })} onClick={test}>
            {t("setup-test")}
          </Button>
        )}
        {source === "console" && (
          <>
            <LinkButton icon={Pencil} href={href`#/providers/${name}`}>
              {t("setup-change")}
            </LinkButton>
            <Button kind="danger" icon={Trash2} onClick={() => remove(name)}>
              {t("setup-remove")}
            </Button>
          </>
        )}
        {!problem && !isDefault && (
          <Button icon={Star} onClick={() => api.POST("/upstreams/{name}/default", { params })}>
            {t("setup-make-default")}
          </Button>
        )}
      </div>
      <div role="status" class="setup-outcome">
        {outcome === "asking" && <p class="muted">{t("setup-asking-model")}</p>}
        {outcome === "answered" && <Notice tone="good">{t("setup-answered")}</Notice>}
        {typeof outcome === "object" && <Notice tone="danger">{t("setup-failed", { reason: outcome.failure })}</Notice>}
      </div>
    </Panel>
  );
}

function Facts({ provider: { host, model, has_key: hasKey } }: { provider: Provider }) {
  return (
    <dl class="setup-facts">
      <dt>{t("setup-model")}</dt>
      <dd>{model ?? t("setup-no-model")}</dd>
      <dt>{t("setup-address")}</dt>
      <dd>{host}</dd>
      <dt>{t("setup-key")}</dt>
      <dd>{t(hasKey ? "setup-has-key" : "setup-has-no-key")}</dd>
    </dl>
  );
}

async function remove(name: string) {
  const profiles = (await bodyOf(api.GET("/profiles"))).data.filter(({ upstream }) => upstream === name);
  const isSure = await confirm({
    title: t("setup-remove-title", { name }),
    body: t("setup-remove-effect", { profiles: profiles.length }),
    action: t("setup-remove"),
    isDangerous: true,
  });
  if (isSure) await api.DELETE("/upstreams/{name}", { params: { path: { name } } });
}
