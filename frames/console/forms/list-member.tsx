// One member of a list that is being edited: a line that unfolds into its fields.

import { ArrowDown, ArrowUp, ChevronRight, Trash2 } from "lucide-preact";
import type { ComponentChildren } from "preact";
import { t } from "../shell/index.ts";
import { Badge, Button } from "../widgets/index.ts";

/** What a member's line says. */
export interface Caption {
  title: string;
  detail?: string;
  isOff?: boolean;
}

const DETAIL_LENGTH = 200;

interface MemberProps {
  id: number;
  caption: Caption;
  isOpen: boolean;
  onToggle: () => void;
  /** Left out if the list has no order. */
  moves?: { canGoUp: boolean; canGoDown: boolean; move: (by: 1 | -1) => void };
  onRemove: () => void;
  /** Its fields, while it is open. */
  children: ComponentChildren;
}

export function ListMember({ id, caption, isOpen, onToggle, moves, onRemove, children }: MemberProps) {
  return (
    <li class={isOpen ? "list-member open" : "list-member"} data-member={id}>
      <button type="button" class="list-caption" aria-expanded={isOpen} onClick={onToggle}>
        <ChevronRight size={16} aria-hidden="true" />
        <span class="list-title">{caption.title}</span>
        {caption.isOff && <Badge>{t("form-off")}</Badge>}
        <span class="list-detail">{caption.detail?.slice(0, DETAIL_LENGTH)}</span>
      </button>
      {isOpen && (
        <div class="list-body" role="group" aria-label={caption.title}>
          {children}
          <div class="list-actions">
            {moves && (
              <>
                <Button icon={ArrowUp} disabled={!moves.canGoUp} onClick={() => moves.move(-1)}>
                  {t("form-move-up")}
                </Button>
                <Button icon={ArrowDown} disabled={!moves.canGoDown} onClick={() => moves.move(1)}>
                  {t("form-move-down")}
                </Button>
              </>
            )}
            <Button icon={Trash2} kind="danger" onClick={onRemove}>
              {t("form-remove")}
            </Button>
          </div>
        </div>
      )}
    </li>
  );
}
