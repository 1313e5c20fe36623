import type { ComponentChildren } from "preact";

export const FirstStart = ({ children }: { children: ComponentChildren }) => <>{children}</>;
