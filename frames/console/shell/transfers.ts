// Files, to the proxy and from it.

import { RequestError } from "../../common/request.js";
import { language, t } from "../../common/words.js";
import { refresh } from "./queries.ts";
import { API } from "./role.ts";
import { storedToken } from "./token.ts";

const SAVING_MS = 60_000;

/** Saves the answer of a call as a file. The call needs `parseAs: "stream"`. */
export async function download(call: Promise<{ response: Response }>) {
  const { response } = await call;
  const name = decodeURIComponent(response.headers.get("content-disposition")?.split("''")[1] ?? "download");
  const file = await response.blob().catch(() => {
    throw new RequestError(t("shell-download-broke"), 0);
  });
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), SAVING_MS);
}

/** Posts a file to a route such as `/library?filename=a.png`. `fetch` cannot report an upload's progress. */
export function upload<Body>(route: string, body: Blob | FormData, onProgress: (share: number) => void): Promise<Body> {
  return new Promise((resolve, reject) => {
    const call = new XMLHttpRequest();
    call.responseType = "json";
    call.open("POST", `${API}${route}`);
    call.setRequestHeader("authorization", `Bearer ${storedToken()}`);
    call.setRequestHeader("accept-language", language());
    call.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    call.onloadend = () => {
      const { status, response: answer } = call;
      void refresh();
      if (answer && !answer.error) resolve(answer);
      else reject(new RequestError(answer?.error.message ?? t("shell-upload-broke"), status));
    };
    call.send(body);
  });
}
