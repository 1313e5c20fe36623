// The admin API.

import { h } from "../common/dom.js";
import { request } from "../common/request.js";

const TOKEN_KEY = "agentrp-admin-token";

export const token = {
  get: () => localStorage.getItem(TOKEN_KEY) ?? "",
  set: (/** @type {string} */ value) => localStorage.setItem(TOKEN_KEY, value.trim()),
};

/** @type {(strings: TemplateStringsArray, ...values: unknown[]) => string} A path whose values are escaped. */
export const path = (strings, ...values) =>
  String.raw({ raw: strings }, ...values.map((value) => encodeURIComponent(String(value))));

/** @type {typeof request} */
export const send = (route, options) =>
  request(`/admin/api/${route}`, { ...options, headers: { authorization: `Bearer ${token.get()}` } });

/** @type {(route: string, options?: Parameters<typeof request>[1]) => Promise<any>} */
export const api = async (route, options) => (await send(route, options)).json();

/** @param {string} route */
export async function download(route) {
  const response = await send(route);
  const name = decodeURIComponent(response.headers.get("content-disposition")?.split("''")[1] ?? "download");
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * `fetch` cannot report an upload's progress.
 * @param {File} file
 * @param {(share: number) => void} onProgress
 * @returns {Promise<any>} The import report.
 */
export function upload(file, onProgress) {
  return new Promise((resolve, reject) => {
    const call = Object.assign(new XMLHttpRequest(), { responseType: "json" });
    call.open("POST", path`/admin/api/library?filename=${file.name}`);
    call.setRequestHeader("authorization", `Bearer ${token.get()}`);
    call.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    call.onloadend = () =>
      call.response?.id
        ? resolve(call.response)
        : reject(new Error(call.response?.error?.message ?? "the file could not be sent"));
    call.send(file);
  });
}
