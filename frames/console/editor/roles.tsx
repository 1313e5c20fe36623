// Who a text is sent as, and how deep in the chat.

import { type Bound, ChoiceField, type Json, NumberField } from "../forms/index.ts";
import { t } from "../shell/index.ts";
import { asText } from "./members.ts";

/** In the order of SillyTavern's numbers. */
const ROLES = ["system", "user", "assistant"];

/** `writtenAs` is how SillyTavern writes this role. Either way is read. */
export function RoleField({ value, onChange, writtenAs }: Bound<Json> & { writtenAs: "name" | "number" }) {
  const written = asText(value).trim().toLowerCase().replace("model", "assistant");
  return (
    <ChoiceField
      label={t("editor-role")}
      choices={ROLES.map((role) => [role, t(`inspector-role-${role}`)])}
      value={ROLES.find((role, number) => written === role || written === String(number))}
      onChange={(role: string) => onChange(writtenAs === "name" ? role : ROLES.indexOf(role))}
    />
  );
}

export function DepthField({ usual, ...depth }: Bound<number | null> & { usual: number }) {
  return <NumberField label={t("editor-depth")} hint={t("editor-depth-hint")} placeholder={String(usual)} {...depth} />;
}
