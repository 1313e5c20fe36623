// Short names for the types of the stage's routes, which are generated from the proxy's own.

import type { components } from "../generated/stage.d.ts";

export type Schemas = components["schemas"];

export type View = Schemas["StageView"];
export type StagedMessage = Schemas["StagedMessage"];
export type StagedMember = Schemas["StagedMember"];
export type StagedScript = Schemas["StagedScript"];
export type DrawnMessage = Schemas["DrawnMessage"];
export type Section = Schemas["MessageSection"];
export type Activity = Schemas["StageActivity"];
export type Draft = Schemas["StageDraft"];
export type Policy = Schemas["FramePolicy"];
export type ResourceClass = Schemas["ResourceClass"];
export type Modules = DrawnMessage["modules"];
export type ActionResult = Schemas["ActionResult"];

type Merged<Union> = (Union extends unknown ? (one: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;

/** The details of each action, by its name. */
export type Actions = Merged<Schemas["StageAction"]>;

/** What each route answers, by its path below the stage's address. */
export interface Answers {
  view: View;
  activity: Activity;
  content: Schemas["StoryContent"];
  map: Schemas["MapStretch"][];
  script: Schemas["PreparedScript"];
  actions: ActionResult;
  [move: `actions?number=${number}`]: ActionResult;
  [message: `messages/${number}`]: DrawnMessage;
}
