// Finding the page that an address names.

import { Compass } from "lucide-preact";
import { useErrorBoundary } from "preact/hooks";
import { matchRoute, useRouter } from "wouter-preact";
import { FirstStart } from "../setup/first-start.tsx";
import { decoded } from "../shell/address.ts";
import { isPlayer, type Route, t } from "../shell/index.ts";
import { ROLE } from "../shell/role.ts";
import { EmptyState, Failure, Heading, LinkButton } from "../widgets/index.ts";

const HOME = "/sessions";

interface Match {
  route: Route;
  id: string;
  part: string;
}

export function useCurrentRoute(routes: Route[], path: string): Match | undefined {
  const { parser } = useRouter();
  for (const route of routes.filter(({ only = ROLE }) => only === ROLE)) {
    const [isMatch, params] = matchRoute<{ id?: string; part?: string }>(
      parser,
      route.path,
      path === "/" ? HOME : path,
    );
    if (isMatch) return { route, id: decoded(params.id ?? ""), part: decoded(params.part ?? "") };
  }
  return undefined;
}

export function CurrentPage({ match, isHome }: { match: Match | undefined; isHome: boolean }) {
  const [crash, retry] = useErrorBoundary((error) => reportError(error));
  if (crash) return <Failure error={crash} onRetry={retry} />;
  const page = match ? <match.route.page id={match.id} part={match.part} /> : <NoSuchPage />;
  return isHome && !isPlayer ? <FirstStart>{page}</FirstStart> : page;
}

function NoSuchPage() {
  return (
    <>
      <Heading title={t("shell-no-page")} />
      <EmptyState icon={Compass} title={t("shell-no-page-title")} advice={t("shell-no-page-advice")}>
        <LinkButton href="#/" kind="primary">
          {t("shell-go-home")}
        </LinkButton>
      </EmptyState>
    </>
  );
}
