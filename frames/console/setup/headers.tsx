// The headers that a provider is sent. Their values are secrets.

import { Plus, Trash2 } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type Bound, FieldGroup, Fields, member, TextField } from "../forms/index.ts";
import { t } from "../shell/index.ts";
import { Button, IconButton } from "../widgets/index.ts";
import type { Header } from "./changes.ts";

export function HeadersField({ value: headers = [], onChange }: Bound<Header[] | undefined>) {
  const end = useRef<HTMLDivElement>(null);
  const added = useRef(0);

  function add() {
    // No header's name holds a space, so this is no saved one's key.
    onChange([...headers, { key: `new ${++added.current}`, name: "", value: "", isSaved: false }]);
  }
  function remove(header: Header) {
    onChange(headers.filter((each) => each !== header));
    end.current?.querySelector("button")?.focus();
  }

  return (
    <FieldGroup label={t("setup-headers")} hint={t("setup-headers-hint")}>
      {headers.map((header, index) => (
        <HeaderRow
          key={header.key}
          value={header}
          onChange={(changed) => onChange(headers.with(index, changed))}
          onRemove={() => remove(header)}
        />
      ))}
      <div ref={end}>
        <Button icon={Plus} onClick={add}>
          {t("setup-add-header")}
        </Button>
      </div>
    </FieldGroup>
  );
}

function HeaderRow({ onRemove, ...header }: Bound<Header> & { onRemove: () => void }) {
  const { isSaved } = header.value;
  const row = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!isSaved) row.current?.querySelector("input")?.focus();
  }, []);
  return (
    <div ref={row} class="setup-header">
      <Fields>
        <TextField
          label={t("setup-header")}
          required
          readOnly={isSaved}
          autocapitalize="off"
          {...member(header, "name")}
        />
        <TextField
          label={t("setup-header-value")}
          type="password"
          autocomplete="off"
          required={!isSaved}
          placeholder={isSaved ? t("setup-unchanged") : ""}
          {...member(header, "value")}
        />
      </Fields>
      <IconButton icon={Trash2} label={t("setup-remove-header")} onClick={onRemove} />
    </div>
  );
}
