// What a phone reads when the stage is added to its home screen. The addresses hold the link's token.

import { h } from "../common/dom.js";
import { base } from "./story.js";

document.head.append(
  h("link", { rel: "manifest", href: `${base}/manifest` }),
  h("link", { rel: "apple-touch-icon", href: `${base}/icon` }),
);
