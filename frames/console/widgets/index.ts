// The parts that pages are made of.

export { toast } from "../../common/dialogs.js";
export { Button, FileButton, IconButton, LinkButton } from "./buttons.tsx";
export { CopyBox } from "./copy-box.tsx";
export { ask, confirm, Dialog, isAsking, showDialog } from "./dialogs.tsx";
export { withEmphasis } from "./emphasis.tsx";
export { formatAgo, formatDate, formatMoney, formatNumber, formatPercent, formatTime } from "./format.ts";
export { Badge, EmptyState, Fold, Heading, Notice, Panel, ScrollBox, type Tone } from "./layout.tsx";
export { Bullets, LongList, PagedList } from "./lists.tsx";
export { Failure, Loaded, messageOf } from "./loaded.tsx";
export { Picture } from "./picture.tsx";
export { matches, SearchBox, useSettled } from "./search.tsx";
export { Tabs, useTab } from "./tabs.tsx";
