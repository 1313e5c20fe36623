// A Session's calls to models: what they cost, and choosing one to inspect.

import "./turns.css";
import { keepPreviousData, useQuery } from "@tanstack/preact-query";
import { ChevronLeft, ChevronRight, Coins, ScanSearch } from "lucide-preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { ChoiceField, type Choices } from "../../forms/index.ts";
import { api, bodyOf, t, useParam } from "../../shell/index.ts";
import { Button, EmptyState, Loaded, Panel } from "../../widgets/index.ts";
import { plainText } from "../plain-text.ts";
import { about, type ListedTurn, type Session } from "../queries.ts";
import { Chart } from "./chart.tsx";
import { TurnDetails } from "./details.tsx";
import { Figures } from "./figures.tsx";

const TURNS_PER_PAGE = 200;

const listTurns = async (id: string, page: { offset: number; limit: number }) =>
  (await bodyOf(api.GET("/sessions/{id}/turns", about(id, page)))).data;

const readNode = (id: string, node: number) =>
  bodyOf(api.GET("/sessions/{id}/nodes/{node}", { params: { path: { id, node } } }));

/** Reads a message, or else the last turn's reply, with its turn and that turn's page, counted back from the last. */
async function inspect({ id, turn_count: count }: Session, chosen: number | undefined) {
  const named = chosen === undefined ? undefined : await readNode(id, chosen);
  const number = Math.min(named?.turn ?? count, count);
  const last = count - Math.floor((count - number) / TURNS_PER_PAGE) * TURNS_PER_PAGE;
  const offset = Math.max(0, last - TURNS_PER_PAGE);
  const turns = await listTurns(id, { offset, limit: last - offset });
  const node = named ?? (await readNode(id, turns[turns.length - 1].node));
  const path = { id, number: node.turn ?? 0 };
  const turn = node.turn ? await bodyOf(api.GET("/sessions/{id}/turns/{number}", { params: { path } })) : undefined;
  return { turns, node, turn };
}

/** The address holds the node of the `turn`. With none, it is the last, whichever that is. */
export function TurnsTab({ session }: { session: Session }) {
  const [named, setNamed] = useParam("turn");
  const chosen = named ? Number(named) : undefined;
  const hasAny = session.turn_count > 0 || chosen !== undefined;
  const query = useQuery({
    queryKey: ["session", session.id, "turn", chosen],
    queryFn: () => inspect(session, chosen),
    placeholderData: keepPreviousData,
    enabled: hasAny,
    gcTime: 0,
  });
  if (!hasAny) return <EmptyState icon={ScanSearch} title={t("turns-none")} advice={t("turns-none-advice")} />;
  const choose = (node: number) => setNamed(String(node));
  return (
    <Loaded query={query}>
      {({ turns, node, turn }) => (
        <>
          {turns.length > 0 && (
            <Panel title={t("turns-totals")} icon={Coins} about={t("turns-totals-about")}>
              <Figures usage={session.totals} />
              {session.totals.cost === null && <p class="muted">{t("turns-no-prices")}</p>}
              {turns.length > 1 && <Chart turns={turns} chosen={turn?.node ?? node.id} onChoose={choose} />}
            </Panel>
          )}
          <Chooser session={session} turns={turns} chosen={turn?.node ?? node.id} onChoose={choose} />
          <TurnDetails node={node} turn={turn} />
        </>
      )}
    </Loaded>
  );
}

interface ChooserProps {
  session: Session;
  turns: ListedTurn[];
  chosen: number;
  onChoose: (node: number) => void;
}

function Chooser({ session, turns, chosen, onChoose }: ChooserProps) {
  const row = useRef<HTMLDivElement>(null);
  const [named] = useParam("turn");
  // The reader may come from far down the story.
  useLayoutEffect(() => void (named && row.current?.scrollIntoView()), []);
  if (turns.length === 0) return null;
  const listed: Choices<number> = turns.map(({ node, number, preview }) => [node, `${number}. ${plainText(preview)}`]);
  const isListed = turns.some(({ node }) => node === chosen);
  const choices: Choices<number> = isListed ? listed : [[chosen, t("turns-inspected-message")], ...listed];
  const before = turns[0].number - 1;
  const after = turns[turns.length - 1].number + 1;

  async function turnTo(number: number) {
    const [turn] = await listTurns(session.id, { offset: number - 1, limit: 1 });
    onChoose(turn.node);
  }

  return (
    <div ref={row} class="row turns-chooser">
      <ChoiceField label={t("turns-turn")} choices={choices} value={chosen} onChange={onChoose} />
      {before >= 1 && (
        <Button icon={ChevronLeft} onClick={() => turnTo(before)}>
          {t("turns-earlier")}
        </Button>
      )}
      {after <= session.turn_count && (
        <Button icon={ChevronRight} onClick={() => turnTo(after)}>
          {t("turns-later")}
        </Button>
      )}
    </div>
  );
}
