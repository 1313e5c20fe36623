// The boxes that pages are made of.

import { ChevronLeft, CircleAlert, CircleCheck, Info, type LucideIcon, TriangleAlert } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useState } from "preact/hooks";
import { focusFirstField } from "./focus.ts";

export type Tone = "accent" | "good" | "warning" | "danger";

interface HeadingProps {
  title: string;
  /** A line under the title. */
  about?: ComponentChildren;
  /** A link to the list that the page belongs to. */
  back?: { href: string; label: string };
  picture?: ComponentChildren;
  /** The page's buttons. */
  children?: ComponentChildren;
}

/** The top of a page. It also names the browser's tab. */
export function Heading({ title, about, back, picture, children }: HeadingProps) {
  useLayoutEffect(() => {
    const before = document.title;
    document.title = `${title} · agentrp-proxy`;
    return () => void (document.title = before);
  }, [title]);
  useLayoutEffect(focusFirstField, []);
  return (
    <div class="heading">
      {back && (
        <a class="heading-back" href={back.href}>
          <ChevronLeft aria-hidden />
          {back.label}
        </a>
      )}
      <div class="heading-subject">
        {picture}
        <div class="grow">
          <h1>{title}</h1>
          {about && <div class="heading-about">{about}</div>}
        </div>
      </div>
      {children && <div class="row">{children}</div>}
    </div>
  );
}

interface PanelProps {
  title?: string;
  icon?: LucideIcon;
  /** A line under the title. */
  about?: ComponentChildren;
  /** What stands beside the title. */
  actions?: ComponentChildren;
  class?: string;
  children?: ComponentChildren;
}

/** A box whose children are stacked. With a title, it is a region of that name. */
export function Panel({ title, icon: Icon, about, actions, class: own = "", children }: PanelProps) {
  const titleId = useId();
  return (
    <section class={`panel stack ${own}`} aria-labelledby={title ? titleId : undefined}>
      {title && (
        <div class="panel-head">
          <div class="panel-title">
            <h2 id={titleId}>
              {Icon && <Icon aria-hidden />}
              {title}
            </h2>
            {about && <p class="muted">{about}</p>}
          </div>
          {actions && <div class="row">{actions}</div>}
        </div>
      )}
      {children}
    </section>
  );
}

export function Badge({ tone, icon: Icon, children }: { tone?: Tone; icon?: LucideIcon; children: ComponentChildren }) {
  return (
    <span class="badge" data-tone={tone}>
      {Icon && <Icon aria-hidden />}
      {children}
    </span>
  );
}

const NOTICE_ICONS = { accent: Info, good: CircleCheck, warning: TriangleAlert, danger: CircleAlert };

/** A message that stands out. A screen reader announces one of the tone `danger`. */
export function Notice({ tone = "accent", children }: { tone?: Tone; children: ComponentChildren }) {
  const Icon = NOTICE_ICONS[tone];
  return (
    <div class="callout" data-tone={tone} role={tone === "danger" ? "alert" : undefined}>
      <Icon aria-hidden />
      <div class="grow">{children}</div>
    </div>
  );
}

interface EmptyProps {
  icon?: LucideIcon;
  title: string;
  advice?: ComponentChildren;
  /** Buttons that lead on. */
  children?: ComponentChildren;
}

export function EmptyState({ icon: Icon, title, advice, children }: EmptyProps) {
  return (
    <div class="empty">
      {Icon && (
        <span class="empty-mark">
          <Icon aria-hidden />
        </span>
      )}
      <h2>{title}</h2>
      {advice && <p>{advice}</p>}
      {children && <div class="row">{children}</div>}
    </div>
  );
}

interface FoldProps {
  summary: ComponentChildren;
  /** Whether it starts open. */
  isOpen?: boolean;
  children: ComponentChildren;
}

/** Its children are drawn once it has been opened. */
export function Fold({ summary, isOpen = false, children }: FoldProps) {
  const [startsOpen] = useState(isOpen);
  const [isDrawn, setDrawn] = useState(isOpen);
  return (
    <details class="fold" open={startsOpen} onToggle={() => setDrawn(true)}>
      <summary>{summary}</summary>
      {isDrawn && <div class="stack">{children}</div>}
    </details>
  );
}

interface ScrollProps {
  /** With one, the box takes the focus, so that keys can scroll it. It needs one unless it holds links or buttons. */
  label?: string;
  class?: string;
  children: ComponentChildren;
}

/** A box that scrolls past the height `--most`, so that a long list does not keep what follows out of reach. */
export function ScrollBox({ label, class: own = "", children }: ScrollProps) {
  const focusable = label ? ({ role: "group", "aria-label": label, tabIndex: 0 } as const) : {};
  return (
    <div class={`scroll-box ${own}`} {...focusable}>
      {children}
    </div>
  );
}
