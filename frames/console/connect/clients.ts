// The chat clients that the page has instructions for.

import { t } from "../shell/index.ts";

export interface Client {
  id: "other" | "open-webui" | "sillytavern" | "janitor" | "chub" | "rikkahub";
  /** Where it calls from. A site has to be given a public address. */
  place: "computer" | "phone" | "site";
  /** What it wants after the proxy's address. With `profile`, its list of models is fixed. */
  path: "base" | "endpoint" | "profile";
  /** The pages that it calls from. */
  origins?: string[];
}

export const CLIENTS: Client[] = [
  { id: "other", place: "computer", path: "base" },
  { id: "janitor", place: "site", path: "endpoint", origins: ["https://janitorai.com", "https://www.janitorai.com"] },
  { id: "chub", place: "site", path: "profile", origins: ["https://chub.ai", "https://venus.chub.ai"] },
  { id: "rikkahub", place: "phone", path: "base" },
  { id: "open-webui", place: "computer", path: "base" },
  { id: "sillytavern", place: "computer", path: "base" },
];

export const nameOf = ({ id }: Client) => t(`connect-client-${id}`);

/** Returns the address to paste into a client that reaches the proxy at `origin`. */
export function addressFor({ path }: Client, origin: string, profile: string): string {
  if (path === "profile") return `${origin}/p/${encodeURIComponent(profile)}/v1`;
  return path === "endpoint" ? `${origin}/v1/chat/completions` : `${origin}/v1`;
}

/** Returns the text of the QR code from which RikkaHub imports a provider. */
export function rikkaHubCode(origin: string, key: string, models: string[]): string {
  const provider = {
    type: "openai",
    name: "agentrp-proxy",
    baseUrl: `${origin}/v1`,
    apiKey: key,
    models: models.map((name) => ({ modelId: name, displayName: name })),
  };
  const bytes = new TextEncoder().encode(JSON.stringify(provider));
  return `ai-provider:v1:${btoa(String.fromCharCode(...bytes))}`;
}
