// Choosing a model from a provider's list, or typing its name.

import { List } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { OptionalTextField } from "../forms/index.ts";
import { t } from "../shell/index.ts";
import { Button, LongList, matches, messageOf } from "../widgets/index.ts";

interface Listing {
  names?: string[];
  isAsking?: boolean;
  failure?: string;
}

/** Holds the provider's list, which is asked for only on `list`, since that sends the key. */
export function useModelList(load: () => Promise<string[]>) {
  const [listing, setListing] = useState<Listing>({});
  const newest = useRef(0);

  async function list() {
    const own = ++newest.current;
    setListing(({ names }) => ({ names, isAsking: true }));
    const outcome = await load().then(
      (names) => ({ names: names.toSorted() }),
      (error) => ({ failure: messageOf(error) }),
    );
    if (own === newest.current) setListing(outcome);
  }
  return { ...listing, list };
}

interface ModelProps {
  models: ReturnType<typeof useModelList>;
  value: string | null | undefined;
  onChange: (model: string | null) => void;
}

export function ModelField({ models: { names, isAsking, failure, list }, value, onChange }: ModelProps) {
  const [typed, setTyped] = useState("");
  useEffect(() => {
    setTyped("");
    if (names?.length === 1 && !value) onChange(names[0]);
  }, [names]);

  function type(model: string | null) {
    setTyped(model ?? "");
    onChange(model);
  }

  const offered = (names ?? []).filter((name) => matches(typed, [name]));
  const counted = names && t("setup-models-listed", { count: names.length });
  return (
    <div class="stack tight">
      <OptionalTextField
        label={t("setup-model")}
        required
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        value={value}
        onChange={type}
      />
      {offered.length > 0 && (
        <div class="setup-models">
          <LongList items={offered} class="setup-model-list">
            {(name) => (
              <Button key={name} aria-pressed={name === value} onClick={() => onChange(name)}>
                {name}
              </Button>
            )}
          </LongList>
        </div>
      )}
      <div class="row">
        <Button kind="quiet" icon={List} onClick={list}>
          {t("setup-list-models")}
        </Button>
        <span role="status" class={failure ? "form-status error" : "form-status"}>
          {isAsking ? t("setup-asking-provider") : (failure ?? counted)}
        </span>
      </div>
    </div>
  );
}
