// The form that asks for the admin token, or for a player's key.

import { useState } from "preact/hooks";
import { api, isPlayer, refresh, RequestError, secretError, t } from "../shell/index.ts";
import { keepToken, storedToken, tokenStatus } from "../shell/token.ts";
import { Button, Heading, messageOf, Notice } from "../widgets/index.ts";

export function SignIn() {
  const [text, setText] = useState("");
  const [failure, setFailure] = useState<unknown>();
  const isRefused = failure instanceof RequestError ? failure.status === 401 : tokenStatus.value === "refused";

  async function signIn(event: Event) {
    event.preventDefault();
    keepToken(text);
    try {
      await api.GET("/profiles");
      await refresh();
      tokenStatus.set("trusted");
    } catch (error) {
      setFailure(error);
    }
  }

  return (
    <form class="panel stack sign-in" onSubmit={signIn}>
      <Heading title={t("shell-sign-in")} />
      {isRefused && (
        <Notice tone="danger">
          {t(isPlayer ? "shell-key-refused" : "shell-token-refused")} {secretError(storedToken())}
        </Notice>
      )}
      {!isRefused && failure !== undefined && <Notice tone="danger">{messageOf(failure)}</Notice>}
      <label class="stack tight">
        <strong>{t(isPlayer ? "shell-key" : "shell-token")}</strong>
        <input
          type="password"
          required
          autofocus
          autocomplete="off"
          aria-describedby="sign-in-advice"
          value={text}
          onInput={(event) => setText(event.currentTarget.value)}
        />
      </label>
      <p id="sign-in-advice" class="muted">
        {t(isPlayer ? "shell-key-advice" : "shell-token-advice")}
      </p>
      <Button type="submit" kind="primary">
        {t("shell-sign-in")}
      </Button>
    </form>
  );
}
