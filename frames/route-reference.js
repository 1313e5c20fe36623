// The manual's page of routes, written from the OpenAPI document.

const SECTIONS = {
  setup: "Providers and setup",
  library: "Library",
  profiles: "Profiles",
  sessions: "Sessions",
  players: "Players",
};

const INTRODUCTION = `# Routes

<!-- Generated from the proxy's Rust types by \`npm run generate\`. Do not edit. -->

The routes below \`/admin/api\`, which take the admin token, and below \`/player/api\`, which take a player's key.
[The HTTP API](api.md) has what they share, and [openapi.json](openapi.json) says the same to programs.
A member marked \`?\` may be left out.`;

/** @typedef {import("openapi-typescript").SchemaObject & {$ref?: string}} Schema */

/**
 * @param {import("openapi-typescript").OpenAPI3} document
 * @returns {string} Markdown.
 */
export function routeReference(document) {
  const routes = Object.entries(document.paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({ path, method, ...operation })),
  );
  const untagged = routes.find((route) => !(route.tags?.[0] in SECTIONS));
  if (untagged) throw new Error(`${untagged.path} needs one of these tags: ${Object.keys(SECTIONS).join(", ")}`);

  const blocks = [INTRODUCTION];
  for (const [tag, title] of Object.entries(SECTIONS)) {
    blocks.push(`## ${title}`, ...routes.filter((route) => route.tags[0] === tag).flatMap(describeRoute));
  }
  blocks.push("## Types", ...Object.entries(document.components.schemas).flatMap(describeType));
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

/** @returns {(string | undefined)[]} Blocks of Markdown. */
function describeRoute({ method, path, summary, description, servers, parameters = [], requestBody, responses }) {
  const owner = servers.length > 1 ? "" : ` Only below \`${servers[0].url}\`.`;
  const bodies = requestBody ? [`- Takes ${contentOf(requestBody)}`] : [];
  for (const [status, response] of Object.entries(responses).filter(([status]) => status !== "default")) {
    bodies.push(`- Gives ${status}${response.content ? `: ${contentOf(response)}` : ""}`);
  }
  const named = parameters.filter((parameter) => parameter.in !== "path" || parameter.description);
  const rows = named.map((each) => [`\`${each.name}\``, each.in, typeOf(each.schema), each.description]);
  return [
    `### ${method.toUpperCase()} \`${path}\``,
    `${summary}${owner}`,
    description,
    bodies.join("\n"),
    ...Object.values(responses).map(listedType).filter(Boolean).map(membersOf),
    table(["Parameter", "In", "Type", "Meaning"], rows),
  ];
}

/** Returns the type of a list's items, if it is written out in the answer and has no name. */
function listedType({ content }) {
  const items = content?.["application/json"]?.schema?.properties?.data?.items;
  return items?.properties ? items : undefined;
}

/** @param {{content: Record<string, {schema?: Schema}>}} body */
function contentOf({ content }) {
  if (listedType({ content })) return "a list of these";
  const describe = ([type, { schema }]) => (type === "application/json" ? typeOf(schema) : `\`${type}\``);
  return Object.entries(content).map(describe).join(" or ");
}

/** @param {[string, Schema]} named */
function describeType([name, schema]) {
  const parts = schema.allOf ?? [schema];
  const others = parts.filter((part) => !part.properties).map((part) => typeOf(part));
  const lead = schema.allOf ? "Has the members of" : "Is";
  return [
    `### ${name}`,
    schema.description,
    others.length > 0 ? `${lead} ${others.join(", and of ")}.` : undefined,
    membersOf(schema),
  ];
}

/** @param {Schema} schema */
function membersOf(schema) {
  const rows = (schema.allOf ?? [schema]).flatMap((part) =>
    Object.entries(part.properties ?? {}).map(([member, type]) => [
      `\`${member}\`${markOf(part, member)}`,
      typeOf(type),
      type.description ?? type.oneOf?.find((choice) => choice.description)?.description,
    ]),
  );
  return table(["Member", "Type", "Meaning"], rows);
}

/** @param {Schema} object @param {string} member */
const markOf = (object, member) => (object.required?.includes(member) ? "" : "?");

/** @param {Schema} [schema] @returns {string} */
function typeOf(schema = {}) {
  if (schema.$ref) {
    const name = schema.$ref.split("/").at(-1);
    return `[${name}](#${name.toLowerCase()})`;
  }
  if (schema.enum) return schema.enum.map((value) => `\`${value}\``).join(" or ");
  if (schema.allOf) return schema.allOf.map((part) => typeOf(part)).join(" with ");
  if (schema.oneOf) return schema.oneOf.map((choice) => typeOf(choice)).join(" or ");
  if (Array.isArray(schema.type)) return schema.type.map((type) => typeOf({ ...schema, type })).join(" or ");
  if (schema.type === "array")
    return `[${(schema.prefixItems ?? [schema.items]).map((item) => typeOf(item)).join(", ")}]`;
  if (schema.type !== "object") return schema.type ?? "any JSON";
  const members = Object.entries(schema.properties ?? {});
  if (members.length > 0) {
    return `{${members.map(([name, type]) => `\`${name}\`${markOf(schema, name)}: ${typeOf(type)}`).join(", ")}}`;
  }
  return schema.additionalProperties ? `{NAME: ${typeOf(schema.additionalProperties)}}` : "object";
}

/** @param {string[]} headings @param {(string | undefined)[][]} rows */
function table(headings, rows) {
  if (rows.length === 0) return undefined;
  const cell = (text = "") => text.replaceAll("|", "\\|").replaceAll(/\s*\n\s*/g, " ");
  const line = (cells) => `| ${cells.map(cell).join(" | ")} |`;
  return [line(headings), `|${"---|".repeat(headings.length)}`, ...rows.map(line)].join("\n");
}
