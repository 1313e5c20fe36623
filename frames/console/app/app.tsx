// The frame round every page.

import { QueryClientProvider } from "@tanstack/preact-query";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { language, onLanguageChange } from "../../common/words.js";
import { followAddress, visit } from "../shell/address.ts";
import { queryClient } from "../shell/queries.ts";
import type { Route } from "../shell/route.ts";
import { useStore } from "../shell/store.ts";
import { tokenStatus } from "../shell/token.ts";
import { dismissDialogs, OpenDialogs } from "../widgets/dialogs.tsx";
import { focusFirstField } from "../widgets/focus.ts";
import { Navigation } from "./navigation.tsx";
import { CurrentPage, useCurrentRoute } from "./pages.tsx";
import { SignIn } from "./sign-in.tsx";

followAddress();

export function App({ routes, AbovePage }: { routes: Route[]; AbovePage: () => ComponentChildren }) {
  const [, setDrawnLanguage] = useState(language());
  useLayoutEffect(() => onLanguageChange(() => setDrawnLanguage(language())), []);

  const { path, key, scrollY } = useStore(visit);
  const access = useStore(tokenStatus);
  const match = useCurrentRoute(routes, path);
  const main = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    main.current?.focus({ preventScroll: true });
    focusFirstField();
    scrollTo(0, scrollY);
    return dismissDialogs;
  }, [key]);

  return (
    <QueryClientProvider client={queryClient}>
      <Navigation current={match?.route.section} hasLinks={access === "trusted"} />
      <main ref={main} tabIndex={-1}>
        {access !== "trusted" && <SignIn />}
        {/* When a token stops working, the page waits behind the form with its unsaved changes. */}
        {access !== "missing" && (
          <div class="page" hidden={access === "refused"}>
            <AbovePage />
            <CurrentPage key={key} match={match} isHome={path === "/"} />
          </div>
        )}
      </main>
      <OpenDialogs />
    </QueryClientProvider>
  );
}
