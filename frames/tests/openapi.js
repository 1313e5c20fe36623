// Holds what the proxy really answers against what its OpenAPI documents say, since the pages' types come from those.

import { execFileSync } from "node:child_process";
import Ajv from "ajv/dist/2020.js";

/** Returns a function that gives what is wrong with a JSON answer, or nothing. */
export function answerChecker(binary) {
  const ajv = new Ajv({ strict: false, validateFormats: false });
  const routes = [];
  for (const [name, flags] of Object.entries({ admin: [], stage: ["--stage"] })) {
    const document = JSON.parse(execFileSync(binary, ["openapi", ...flags], { encoding: "utf8" }));
    ajv.addSchema(document, name);
    for (const [path, methods] of Object.entries(document.paths)) {
      for (const [method, { servers = [{ url: "" }], responses }] of Object.entries(methods)) {
        const pattern = new RegExp(
          `^(${servers.map(({ url }) => url).join("|")})${path.replace(/\{\w+\}/g, "[^/]+")}$`,
        );
        const pointer = `${name}#/paths/${encodeURIComponent(path.replaceAll("/", "~1"))}/${method}/responses`;
        routes.push({ method: method.toUpperCase(), path, pattern, pointer, responses });
      }
    }
  }

  return ({ method, url, status, body }) => {
    const route = routes.find((route) => route.method === method && route.pattern.test(new URL(url).pathname));
    if (!route) return undefined;
    const described = status >= 400 && !route.responses[status]?.content ? "default" : status;
    const validate = ajv.getSchema(`${route.pointer}/${described}/content/application~1json/schema`);
    if (!validate) return `${method} ${route.path} is not described as giving JSON with ${status}`;
    return validate(body) ? undefined : `${method} ${route.path}: ${ajv.errorsText(validate.errors)}`;
  };
}
