// Portraits. They need the token, so an `<img>` cannot load them itself.

import { useEffect, useRef, useState } from "preact/hooks";
import { t } from "../../common/words.js";
import { send } from "../shell/api.ts";
import { API } from "../shell/role.ts";
import { messageOf } from "./loaded.tsx";

interface PictureProps {
  /** Gives the initial and its colour. */
  name: string;
  /** A route of the API that answers with the picture, such as `/library/mira/portrait?width=320`. */
  route?: string;
  /** A `card` is as wide as its place, and the others are as wide as `--size`. */
  shape?: "card" | "square" | "round";
}

const NO_CONTENT = 204;

const hueOf = (name: string) => [...name].reduce((sum, letter) => sum + letter.charCodeAt(0) * 37, 0) % 360;

/** An initial on a colour, until the picture comes into view, or if there is none. */
export function Picture({ name, route, shape = "card" }: PictureProps) {
  const element = useRef<HTMLSpanElement>(null);
  const [outcome, setOutcome] = useState<{ route: string; file?: Blob; failure?: string }>();
  const { file, failure } = outcome?.route === route ? (outcome ?? {}) : {};

  useEffect(() => {
    if (!route || !element.current) return;
    const leaving = new AbortController();
    const observer = new IntersectionObserver(async (changes) => {
      if (!changes.some(({ isIntersecting }) => isIntersecting)) return;
      observer.disconnect();
      try {
        const response = await send(new Request(`${API}${route}`, { signal: leaving.signal }));
        setOutcome({ route, file: response.status === NO_CONTENT ? undefined : await response.blob() });
      } catch (error) {
        if (!leaving.signal.aborted) setOutcome({ route, failure: messageOf(error) });
      }
    });
    observer.observe(element.current);
    return () => {
      observer.disconnect();
      leaving.abort();
    };
  }, [route]);

  const source = useObjectUrl(file);
  return (
    <span
      ref={element}
      class="picture"
      data-shape={shape}
      data-initial={[...name.trim()][0]}
      style={{ "--hue": hueOf(name) }}
      title={failure && t("shell-picture-failed", { reason: failure })}
      aria-hidden
    >
      {source && <img src={source} alt="" draggable={false} />}
    </span>
  );
}

function useObjectUrl(file: Blob | undefined) {
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    if (!file) return;
    const made = URL.createObjectURL(file);
    setUrl(made);
    return () => {
      setUrl(undefined);
      URL.revokeObjectURL(made);
    };
  }, [file]);
  return url;
}
