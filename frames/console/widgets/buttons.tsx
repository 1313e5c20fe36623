// Buttons that do work, and links that look like them.

import type { LucideIcon } from "lucide-preact";
import type { AnchorHTMLAttributes, ButtonHTMLAttributes, ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import { toast } from "../../common/dialogs.js";
import { refreshed } from "../shell/queries.ts";

interface Look {
  kind?: "primary" | "danger" | "quiet" | "link";
  icon?: LucideIcon;
  class?: string;
  children?: ComponentChildren;
}

interface ButtonProps extends Look, Omit<ButtonHTMLAttributes<HTMLButtonElement>, keyof Look | "onClick"> {
  onClick?: () => unknown;
}

const classes = (...names: (string | undefined)[]) => names.filter(Boolean).join(" ") || undefined;

/**
 * A button. If `onClick` returns a promise, it ignores clicks until the page shows the outcome, and shows a failure as
 * a toast. It is not `disabled` meanwhile, which would take the focus from it.
 */
export function Button({ kind, icon: Icon, class: own, onClick, children, ...rest }: ButtonProps) {
  const [isBusy, setBusy] = useState(false);
  const work = useRef<"none" | "running" | "done">("none");

  async function run({ detail: clicks }: MouseEvent) {
    // Quick work can end between the two clicks of a double click.
    if (work.current === "running" || (work.current === "done" && clicks > 1)) return;
    try {
      const outcome = onClick?.();
      if (!(outcome instanceof Promise)) return;
      work.current = "running";
      setBusy(true);
      await outcome;
      await refreshed();
    } catch (error) {
      toast(error);
    }
    work.current = "done";
    setBusy(false);
  }

  return (
    <button type="button" class={classes(kind, own)} aria-busy={isBusy || undefined} onClick={run} {...rest}>
      {Icon && <Icon aria-hidden />}
      {children}
    </button>
  );
}

/** A button that shows only an icon. */
export function IconButton({ label, class: own, ...rest }: ButtonProps & { icon: LucideIcon; label: string }) {
  return <Button kind="quiet" class={classes("icon-button", own)} aria-label={label} title={label} {...rest} />;
}

type LinkProps = Look & Omit<AnchorHTMLAttributes<HTMLAnchorElement>, keyof Look> & { href: string };

export function LinkButton({ kind, icon: Icon, class: own, children, ...rest }: LinkProps) {
  return (
    <a class={classes("button", kind, own)} {...rest}>
      {Icon && <Icon aria-hidden />}
      {children}
    </a>
  );
}

interface FileProps extends Look {
  onFiles: (files: File[]) => unknown;
  accept?: string;
  multiple?: boolean;
  /** Whether it chooses a folder, and gives all the files in it. */
  isFolder?: boolean;
}

/** A button that opens the file chooser. */
export function FileButton({ onFiles, accept, multiple, isFolder, ...look }: FileProps) {
  const input = useRef<HTMLInputElement>(null);
  const [isBusy, setBusy] = useState(false);

  async function take(chooser: HTMLInputElement) {
    const files = [...(chooser.files ?? [])];
    // Otherwise the same file could not be chosen twice.
    chooser.value = "";
    if (files.length === 0) return;
    setBusy(true);
    try {
      await onFiles(files);
    } catch (error) {
      toast(error);
    }
    setBusy(false);
  }

  const choosing = { accept, multiple, webkitdirectory: isFolder };
  return (
    <>
      <input ref={input} type="file" hidden {...choosing} onChange={(event) => take(event.currentTarget)} />
      <Button {...look} aria-busy={isBusy || undefined} onClick={() => input.current?.click()} />
    </>
  );
}
