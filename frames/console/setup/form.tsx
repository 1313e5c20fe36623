// The form that connects a provider.

import { useRef, useState } from "preact/hooks";
import { ChoiceField, Form, TextField } from "../forms/index.ts";
import { api, bodyOf, freeName, pageExit, probe, t } from "../shell/index.ts";
import { Fold, Loaded } from "../widgets/index.ts";
import { useChanges } from "./changes.ts";
import { ModelField, useModelList } from "./models.tsx";
import { type KnownProvider, type Provider, useKnownProviders } from "./providers.ts";
import { AddressFields, FailureFields, PromptFields, RequestFields, SizeAndPriceFields } from "./settings.tsx";

interface FormProps {
  /** All that there are. */
  providers: Provider[];
  /** The one to change, if this is not a new one. */
  stored?: Provider;
  /** The address to go to once it is saved. */
  next: string;
}

export function ProviderForm(props: FormProps) {
  const [chosenId, setChosenId] = useState<string | null>(null);
  const custom: KnownProvider = { id: "custom", name: t("setup-custom"), base_url: "", hosting: "local" };

  function draw(listed: KnownProvider[]) {
    if (props.stored) {
      return (
        <Connection {...props} known={listed.find((each) => each.base_url === props.stored?.base_url) ?? custom} />
      );
    }
    const offered = [...listed, custom];
    const chosen = offered.find(({ id }) => id === chosenId);
    return (
      <>
        <ChoiceField
          label={t("setup-provider")}
          choices={[[null, t("setup-choose-one")], ...offered.map(({ id, name }) => [id, name] as const)]}
          value={chosenId}
          onChange={setChosenId}
        />
        {/* The fields start afresh, so that one provider's key is never sent to another. */}
        {chosen && <Connection key={chosen.id} {...props} known={chosen} />}
      </>
    );
  }
  return <Loaded query={useKnownProviders()}>{draw}</Loaded>;
}

function Connection({ providers, stored, next, known }: FormProps & { known: KnownProvider }) {
  const name = stored?.name ?? freeName(known.id, providers);
  const params = { path: { name } };
  const { field, isDirty, toBody } = useChanges(known, stored);
  const models = useModelList(async () => {
    return (await bodyOf(probe.POST("/upstreams/{name}/models", { params, body: toBody() }))).models;
  });

  async function save() {
    const leaveFor = pageExit();
    await api.PUT("/upstreams/{name}", { params, body: toBody() });
    leaveFor(next);
  }

  const key = field("api_key");
  const listedWith = useRef(key.value);
  function listIfKeyIsNew() {
    if (key.value && key.value !== listedWith.current) void models.list();
    listedWith.current = key.value;
  }

  const needsKey = known.hosting !== "local";
  const keyAdvice = needsKey ? "" : t("setup-key-optional");
  const hasUsualAddress = known.hosting === "shared";
  const address = <AddressFields field={field} example={known.base_url} />;
  const otherNames = providers.map((provider) => provider.name).filter((other) => other !== name);
  return (
    <Form onSubmit={save} submitLabel={t("setup-save")} busyLabel={t("setup-saving")} isDirty={isDirty}>
      {!hasUsualAddress && address}
      <TextField
        label={t("setup-key")}
        hint={t("setup-key-hint")}
        type="password"
        autocomplete="off"
        required={needsKey && !stored?.has_key}
        placeholder={stored?.has_key ? t("setup-unchanged") : keyAdvice}
        onBlur={listIfKeyIsNew}
        {...key}
      />
      <ModelField models={models} {...field("model")} />
      <div class="setup-folds">
        <Fold summary={t("setup-size-and-prices")}>
          <SizeAndPriceFields field={field} />
        </Fold>
        <Fold summary={t("setup-more")}>
          {hasUsualAddress && address}
          <FailureFields field={field} otherNames={otherNames} />
          <PromptFields field={field} />
          <RequestFields field={field} />
        </Fold>
      </div>
    </Form>
  );
}
