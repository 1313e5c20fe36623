// The console's API.

import { h } from "../../common/dom.js";
import { RequestError, request } from "../../common/request.js";
import { API } from "./role.js";
import { secretFault, token } from "./token.js";

/** @typedef {Record<string, any>} Dict An object of the API. `docs/api.md` has their members. */

/** @type {(strings: TemplateStringsArray, ...values: unknown[]) => string} A path whose values are escaped. */
export const path = (strings, ...values) =>
  String.raw({ raw: strings }, ...values.map((value) => encodeURIComponent(String(value))));

/** @type {typeof request} */
export async function send(route, options) {
  // `fetch` throws on such a header, which would look like a proxy that is down.
  if (secretFault(token.get())) throw new RequestError("The key or token is wrong.", 401);
  const headers = { ...options?.headers, authorization: `Bearer ${token.get()}` };
  return request(`${API}/${route}`, { ...options, headers });
}

/** @type {(route: string, options?: Parameters<typeof request>[1]) => Promise<any>} */
export const api = async (route, options) => (await send(route, options)).json();

/** @type {(route: string) => Promise<Dict[]>} */
export const listOf = async (route) => (await api(route)).data;

/** @type {(route: string, options?: Parameters<typeof request>[1]) => Promise<{value: any, version: string}>} With its ETag. */
export async function versioned(route, options) {
  const response = await send(route, options);
  return { value: await response.json(), version: response.headers.get("etag") ?? "" };
}

/** @type {(route: string) => Promise<void>} Saves the answer as a file. */
export async function download(route) {
  const response = await send(route);
  const name = decodeURIComponent(response.headers.get("content-disposition")?.split("''")[1] ?? "download");
  const file = await response.blob().catch(() => {
    throw new RequestError("the download broke off, so nothing was saved. Try again.", 0);
  });
  const href = URL.createObjectURL(file);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Posts a file. It uses XMLHttpRequest because `fetch` cannot report an upload's progress.
 * @param {string} route
 * @param {Blob | FormData} body
 * @param {(share: number) => void} onProgress
 * @returns {Promise<Dict>}
 */
export function upload(route, body, onProgress) {
  return new Promise((resolve, reject) => {
    const call = new XMLHttpRequest();
    call.responseType = "json";
    call.open("POST", `${API}/${route}`);
    call.setRequestHeader("authorization", `Bearer ${token.get()}`);
    call.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    call.onloadend = () => {
      const { status, response: answer } = call;
      if (answer && !answer.error) resolve(answer);
      else reject(new RequestError(answer?.error.message ?? "it could not be sent. Is the proxy running?", status));
    };
    call.send(body);
  });
}
