// One setting's control, with the button that has it inherited again.

import { Undo2 } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useRef } from "preact/hooks";
import type { Bound } from "../forms/index.ts";
import { t } from "../shell/index.ts";
import { Button } from "../widgets/index.ts";
import {
  effective,
  isOverridden,
  type Overrides,
  type SettingName,
  type Settings,
  withInherited,
  withSetting,
} from "./overrides.ts";

/** The settings that a page shows. */
export interface Sheet {
  subject: "card" | "group" | "defaults";
  overrides: Bound<Overrides>;
  inherited: Settings;
  /** The settings whose inherited value only the proxy knows, as is so for those that the stored defaults give. */
  unknown?: string[];
  /** The player whose profile the admin is reading. Nothing can be changed then. */
  player?: string;
}

export function bind<Name extends SettingName>({ overrides, inherited }: Sheet, name: Name): Bound<Settings[Name]> {
  return {
    value: effective(inherited, overrides.value)[name],
    onChange: (value) => overrides.onChange(withSetting(inherited, overrides.value, name, value)),
  };
}

interface SettingProps<Name extends SettingName> {
  sheet: Sheet;
  name: Name;
  children: (bound: Bound<Settings[Name]>) => ComponentChildren;
}

export function Setting<Name extends SettingName>({ sheet, name, children: draw }: SettingProps<Name>) {
  const { overrides, inherited, subject, unknown, player } = sheet;
  const box = useRef<HTMLDivElement>(null);
  const isSetHere = isOverridden(inherited, overrides.value, name);

  function reset() {
    // The button is about to go.
    box.current?.focus();
    overrides.onChange(withInherited(inherited, overrides.value, name));
  }

  const isUnknown = !isSetHere && unknown?.includes(name);
  return (
    <div ref={box} class="setting" tabIndex={-1}>
      {isUnknown ? <p class="muted sunken">{t("profile-built-in-after-save")}</p> : draw(bind(sheet, name))}
      {isSetHere && !player && (
        <Button kind="link" class="setting-reset" icon={Undo2} onClick={reset}>
          {t(subject === "defaults" ? "profile-reset" : "profile-use-default")}
        </Button>
      )}
    </div>
  );
}
