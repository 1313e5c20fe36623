// An author's text, which stays text, cut short until the reader asks for all of it.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { t } from "../shell/index.ts";
import { Button, withEmphasis } from "../widgets/index.ts";

const NAME_MACROS = /(\{\{(?:char|user)\}\})/i;

/** `character` stands in for `{{char}}`. */
export function CardText({ text, character }: { text: string; character?: string }) {
  const box = useRef<HTMLDivElement>(null);
  const [isOpen, setOpen] = useState(false);
  const [isCut, setCut] = useState(false);

  useLayoutEffect(() => {
    const element = box.current;
    if (!element) return;
    const measure = () => setCut(element.scrollHeight > element.clientHeight + 1);
    measure();
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    return () => observer.disconnect();
  }, [text, isOpen]);

  function withName(piece: string) {
    const macro = piece.toLowerCase();
    if (macro === "{{user}}") return <span class="library-user">{t("library-your-name")}</span>;
    return macro === "{{char}}" ? (character ?? piece) : piece;
  }

  return (
    <div class="library-text">
      <div ref={box} class="text" data-open={isOpen || undefined} data-cut={isCut || undefined}>
        {withEmphasis(text.trim(), (run) => run.split(NAME_MACROS).map(withName))}
      </div>
      {(isCut || isOpen) && (
        <Button kind="quiet" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {t(isOpen ? "library-read-less" : "library-read-more")}
        </Button>
      )}
    </div>
  );
}
