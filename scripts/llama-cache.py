#!/usr/bin/env python3
"""Counts the prompt tokens that llama.cpp evaluates again under each layout. See docs/contribute/benchmarks.md.

usage: llama-cache.py BINARY LLAMA_BASE_URL [TURNS]

The default of 8 turns fits a context of 8,192 tokens under every layout.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import urllib.error
import urllib.request
from pathlib import Path
from typing import Any

TESTS = Path(__file__).resolve().parent.parent / "tests"
WORKLOAD = json.loads((TESTS / "workloads/long-chat.json").read_text())
PRESET = json.loads((TESTS / "conformance/sillytavern/presets/plain.json").read_text())
TOKEN = "measuring"


def call(url: str, body: Any, method: str = "POST") -> Any:
    request = urllib.request.Request(url, json.dumps(body).encode(), {"authorization": f"Bearer {TOKEN}"}, method=method)
    try:
        with urllib.request.urlopen(request) as response:
            return json.load(response)
    except urllib.error.HTTPError as error:
        sys.exit(f"{url} answered {error.code}: {error.read().decode()}")


def play(url: str, layout: str, turns: int) -> list[dict[str, Any]]:
    """Gives llama.cpp's usage for each turn. The workload's own replies stand in the history, as edits."""
    card, preset, book = (
        call(f"{url}/admin/api/library", item)["id"] for item in (WORKLOAD["card"], PRESET, WORKLOAD["books"][0]["data"])
    )
    profile = {"card": card, "preset": preset, "books": [book], "persona": WORKLOAD["persona"], "layout": layout}
    lore = WORKLOAD["world_info"] | {"budget_tokens": 500_000}
    call(f"{url}/admin/api/profiles/{layout}", profile | {"world_info": lore}, "PUT")
    messages: list[dict[str, str]] = []

    def say(text: str) -> Any:
        messages.append({"role": "user", "content": text})
        # A model of one layer may answer with a blank, which the proxy refuses as an empty reply.
        one_letter = {"max_tokens": 1, "grammar": 'root ::= "a"'}
        return call(f"{url}/v1/chat/completions", {"model": layout, "messages": messages} | one_letter)

    messages.append(say("/rp start")["choices"][0]["message"])
    usages = []
    for turn in WORKLOAD["turns"][:turns]:
        usages.append(say(turn["user"])["usage"])
        messages.append({"role": "assistant", "content": turn["reply"]})
    return usages


def main(binary: str, llama_url: str, turns: str = "8") -> None:
    with tempfile.TemporaryDirectory() as folder:
        config = Path(folder, "config.toml")
        config.write_text(f'listen = "127.0.0.1:0"\n[admin]\ntoken = "{TOKEN}"\n')
        environment = os.environ | {"OPENAI_BASE_URL": llama_url, "OPENAI_API_KEY": "", "AGENTRP_LOG": "warn"}
        with subprocess.Popen([binary, "--config", config], stdout=subprocess.PIPE, text=True, env=environment) as proxy:
            try:
                url = next(found[1] for line in proxy.stdout or [] if (found := re.search(r"Base URL +(\S+)/v1", line)))
                print("| Layout | Prompt tokens | Evaluated again | Reused | Last prompt |\n|---|---|---|---|---|")
                for layout in ("authored", "auto", "cached", "append"):
                    usages = play(url, layout, int(turns))[1:]
                    total = sum(usage["prompt_tokens"] for usage in usages)
                    cached = sum(usage["prompt_tokens_details"]["cached_tokens"] for usage in usages)
                    last = usages[-1]["prompt_tokens"]
                    print(f"| `{layout}` | {total:,} | {total - cached:,} | {cached / total:.0%} | {last:,} |", flush=True)
            finally:
                proxy.terminate()


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    main(*sys.argv[1:])
