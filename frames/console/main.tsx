// The console: every area's pages, inside one frame.

import "../common/base.css";
import "./styles/buttons.css";
import "./styles/charts.css";
import "./styles/frame.css";
import "./styles/layout.css";
import "./styles/widgets.css";

import { render } from "preact";
import { App } from "./app/app.tsx";
import { routes as connect } from "./connect/routes.tsx";
import { routes as editor } from "./editor/routes.tsx";
import { routes as library } from "./library/routes.tsx";
import { routes as players } from "./players/routes.tsx";
import { routes as profiles } from "./profiles/routes.tsx";
import { routes as sessions } from "./sessions/routes.tsx";
import { routes as setup } from "./setup/routes.tsx";
import { Uploads } from "./uploads/uploads.tsx";

const routes = [...sessions, ...library, ...editor, ...profiles, ...connect, ...players, ...setup];

render(<App routes={routes} AbovePage={Uploads} />, document.body.appendChild(document.createElement("div")));
