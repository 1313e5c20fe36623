/** Gives the focus to the page's `autofocus` field, unless the reader has put it somewhere. */
export function focusFirstField() {
  if (document.activeElement?.matches("main, body") === false) return;
  document.querySelector<HTMLElement>("main [autofocus]")?.focus({ preventScroll: true });
}
