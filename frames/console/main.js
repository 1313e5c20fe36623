// The console: its pages, by address.

import { editorPage, newItemPage } from "./editor/page.js";
import { itemPage } from "./library/item.js";
import { libraryPage } from "./library/list.js";
import { accountPage } from "./players/account.js";
import { newPlayerPage } from "./players/new.js";
import { playerPage, playersPage } from "./players/pages.js";
import { profilesPage } from "./profiles/list.js";
import { defaultsPage, newGroupPage, newProfilePage, profilePage } from "./profiles/page.js";
import { sessionsPage } from "./sessions/list.js";
import { sessionPage } from "./sessions/page.js";
import { connectedPage, homePage, providerPage, providersPage } from "./setup/pages.js";
import { helpPage } from "./shell/help.js";
import { isPlayer } from "./shell/role.js";
import { startRouter } from "./shell/router.js";
import { acceptDrops } from "./uploads/drop.js";

const ADMIN_PAGES = {
  "": { section: "providers", page: homePage },
  providers: { section: "providers", page: providersPage },
  "providers/*": { section: "providers", page: providerPage },
  "new-provider": { section: "providers", page: providerPage },
  connected: { section: "providers", page: connectedPage },
  players: { section: "players", page: playersPage },
  "players/*": { section: "players", page: playerPage },
  "new-player": { section: "players", page: newPlayerPage },
};
const PLAYER_PAGES = {
  "": { section: "account", page: accountPage },
  account: { section: "account", page: accountPage },
};

for (const link of document.querySelectorAll(`[data-for=${isPlayer ? "player" : "admin"}]`))
  link.removeAttribute("hidden");
acceptDrops();
startRouter({
  ...(isPlayer ? PLAYER_PAGES : ADMIN_PAGES),
  library: { section: "library", page: libraryPage },
  "library/*": { section: "library", page: itemPage },
  "edit/*": { section: "library", page: editorPage },
  "new/*": { section: "library", page: newItemPage },
  profiles: { section: "profiles", page: profilesPage },
  "profiles/*": { section: "profiles", page: profilePage },
  "new-profile": { section: "profiles", page: newProfilePage },
  "new-profile/*": { section: "profiles", page: newProfilePage },
  "new-group": { section: "profiles", page: newGroupPage },
  defaults: isPlayer ? PLAYER_PAGES.account : { section: "profiles", page: defaultsPage },
  sessions: { section: "sessions", page: sessionsPage },
  "sessions/*": { section: "sessions", page: sessionPage },
  "sessions-of/*": { section: "sessions", page: sessionsPage },
  help: { section: "help", page: helpPage },
});
