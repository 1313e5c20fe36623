// What went into a prompt, for both a Session's turn and an editor's trial.

import "./inspector.css";

export { LorePanel } from "./lore.tsx";
export { pieceNamer } from "./pieces.ts";
export { ProblemsPanel } from "./problems.tsx";
export { PromptView } from "./prompt.tsx";
export { RecallPanel } from "./recall.tsx";
