#!/usr/bin/env python3
"""Writes the fixtures of data format 3 beside this file, by playing against a scripted provider.

usage: make-3.py BINARY
"""

import json
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
import urllib.error
import urllib.request
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
TOKEN = "test-admin-token"
CONFIG = """listen = '127.0.0.1:0'
[admin]
token = '{token}'
[[upstreams]]
name = 'main'
base_url = '{provider}'
api_key = 'sk-test-upstream'
model = 'mock-model'
prices = {{ input = 1000, output = 2000 }}
"""
CHORES = {
    "chronicle": "The tide turned.",
    "tracker": json.dumps({"changes": {"place": "the cellar", "health": 70}, "choices": ["I climb out.", "I dig."]}),
}


class Provider(BaseHTTPRequestHandler):
    """Answers a chore by its purpose, and any other call with `reply`."""

    reply = "Ready."

    def do_GET(self) -> None:
        self.answer({"data": [{"id": "mock-model"}]})

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["content-length"]))
        text = CHORES.get(self.headers["x-agentrp-purpose"], Provider.reply)
        choice = {"message": {"content": text}, "finish_reason": "stop"}
        self.answer({"choices": [choice], "usage": {"completion_tokens": 7, "prompt_tokens": 11}})

    def answer(self, body: Any) -> None:
        self.send_response(200)
        self.send_header("content-type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_: Any) -> None:
        pass


class Proxy:
    """The routes of a running proxy."""

    def __init__(self, url: str) -> None:
        self.url = url

    def open(self, method: str, path: str, body: Any, key: str) -> Any:
        url = path if path.startswith("http://") else self.url + path
        data = None if body is None else json.dumps(body).encode()
        headers = {"authorization": f"Bearer {key}", "content-type": "application/json"}
        try:
            return urllib.request.urlopen(urllib.request.Request(url, data, headers, method=method))
        except urllib.error.HTTPError as error:
            sys.exit(f"{method} {path}: {error.read().decode()}")

    def admin(self, method: str, path: str, body: Any = None) -> Any:
        return json.loads(self.open(method, f"/admin/api/{path}", body, TOKEN).read() or "null")


class Chat:
    """A client that keeps what it was shown and sends it back."""

    def __init__(self, proxy: Proxy, model: str, key: str) -> None:
        self.proxy = proxy
        self.model = model
        self.key = key
        self.session = ""
        self.history: list[dict[str, str]] = []

    def push(self, role: str, content: str) -> None:
        self.history.append({"role": role, "content": content})

    def say(self, line: str, reply: str = "") -> None:
        self.push("user", line)
        Provider.reply = reply
        response = self.proxy.open("POST", "/v1/chat/completions", {"model": self.model, "messages": self.history}, self.key)
        self.session = response.headers["x-agentrp-session"]
        self.push("assistant", json.load(response)["choices"][0]["message"]["content"].strip())

    def command(self, *commands: str) -> None:
        for command in commands:
            self.say(f"/rp {command}")

    def regenerate(self, reply: str) -> None:
        self.history.pop()
        self.say(self.history.pop()["content"], reply)

    def read(self, part: str) -> Any:
        return self.proxy.admin("GET", f"sessions/{self.session}/{part}")

    def record(self) -> dict[str, Any]:
        return {"key": self.key, "model": self.model, "session": self.session, "history": self.history}


def card(name: str, description: str, **more: Any) -> dict[str, Any]:
    data = {"name": name, "description": description, "first_mes": f"{name} waves to {{{{user}}}}.", **more}
    return {"spec": "chara_card_v3", "spec_version": "3.0", "data": data}


def book(name: str, lore: str, *more: Any) -> dict[str, Any]:
    return {"name": name, "entries": [{"constant": True, "content": lore}, *more]}


def hurt(story: str, damage: int) -> str:
    return f"{story}\n<UpdateVariable>_.add('hp', -{damage});</UpdateVariable>"


def fill_library(proxy: Proxy) -> None:
    texts = [{"identifier": "main", "content": "Write tersely."}, {"identifier": "verse", "name": "verse", "content": "Rhyme."}]
    steps = ["main", "verse", "worldInfoBefore", "personaDescription", "charDescription", "chatHistory"]
    order = [{"identifier": step, "enabled": step != "verse"} for step in steps]
    values = {"comment": "[initvar]", "content": "hp: 50\ncoins: 3\noil: 9", "disable": True}
    for item in [
        card("Mira", "Mira mends nets.", extensions={"world": "coast"}),
        card("Pia", "Pia brews tea."),
        card("Tobin", "Tobin rows the ferry."),
        book("Coast", "The reef is sharp.", values),
        book("Herbs", "Mint grows by the well."),
        book("Gulls", "Gulls steal bread."),
        {"type": "persona", "name": "Wren", "description": "Wren draws maps."},
        {"name": "Terse", "prompts": texts, "prompt_order": [{"character_id": 100001, "order": order}]},
    ]:
        proxy.admin("POST", "library", item)
    proxy.admin("PUT", "library/mira", card("Mira", "Mira keeps the lighthouse.", extensions={"world": "coast"}))
    proxy.admin("PUT", "library/coast", book("Shore", "The reef is sharp.", values))
    grant = {"class": "image", "origin": "https://pictures.example", "approved": True}
    proxy.admin("PATCH", "library/mira/grants", {"grants": [grant]})
    proxy.admin("PUT", "defaults", {"persona": {"name": "Sam"}, "world_info": {"scan_depth": 5}})
    proxy.admin("PUT", "profiles/pia", {"card": "pia", "books": ["herbs", "gulls"]})
    proxy.admin("DELETE", "library/gulls")
    proxy.admin("PUT", "profiles/long", {"card": "tobin", "context_tokens": 2000, "memory": {"recall_tokens": 0}})
    proxy.admin("PUT", "profiles/pair", {"members": [{"card": "pia"}, {"card": "tobin"}], "group": {"order": "list"}})
    proxy.admin("PUT", "profiles/site", {"books": ["herbs"]})


def play_settings(chat: Chat) -> None:
    chat.command("start")
    chat.say("I jump.", hurt("You land on rocks.", 30))
    chat.regenerate(hurt("<think>Be kind.</think>You land on straw.", 5))
    chat.say("The password is heron.", "Mira frowns.")
    chat.command("hide heron", "persona Wren", "preset Terse", "module verse on", "note Keep it short.")
    chat.command("remember Wren owes Mira a debt.", "set coins 8", "lock coins")
    chat.say("I climb.", hurt("The stairs creak.", 1))
    reply = chat.read("summary")["newest"]
    rewrite = {"rewrite": {"node": reply, "text": "The stairs sing."}}
    chat.proxy.open("POST", chat.read("summary")["stage_url"] + "/actions", rewrite, chat.key).read()
    chat.proxy.admin("PATCH", f"sessions/{chat.session}/state", {"changes": [{"path": ["message", "stat_data", "oil"], "value": 2}]})
    chat.proxy.admin("PATCH", f"sessions/{chat.session}", {"title": "The lighthouse"})


def play_table(chat: Chat) -> None:
    chat.command("start", "track adventure", "choices 2", "save Doorstep")
    chat.say("/rp roll 1d20+3 vs 2 I force the hatch.", "The hatch gives way.")
    chat.say("I drink the vinegar.", "It burns.")
    chat.command("undo")


def play_long(chat: Chat) -> None:
    chat.command("start")
    while not chat.read("memory")["chapters"]:
        day = len(chat.history) // 2
        chat.say(f"Day {day}.", f"Night {day}." + " Waves roll in." * 60)
        # Chapters are written in the background.
        time.sleep(0.5)
    chat.command("memory 1 The ferry sank.")


def play_group(chat: Chat) -> None:
    chat.command("start")
    chat.say("Who is there?", "Only us.")
    chat.command("mute Pia")


def play_site(chat: Chat) -> None:
    chat.push("system", "Be vivid.\n<Odile's Persona>Odile hates fog.</Odile's Persona>")
    chat.push("user", ".")
    chat.push("assistant", "The ferry is late, and so are you.")
    chat.say("Ash: I knock.", "Odile opens the door.")
    chat.say("Ash: /rp remember Ash has a brass key.")


def play_guest(chat: Chat) -> None:
    chat.say("I hail the ferry.", "Tobin turns the boat.")


def play(proxy: Proxy, provider: str) -> list[dict[str, Any]]:
    """Fills the data, and returns what clients keep of it."""
    fill_library(proxy)
    proxy.admin("PUT", "access", {"allowed_origins": ["https://site.example"], "allowed_hosts": ["rp.example"]})
    spare = {"base_url": provider, "model": "spare-model", "api_key": "sk-spare", "headers": {"x-team": "blue"}}
    proxy.admin("PUT", "upstreams/spare", spare)
    host_key = proxy.admin("POST", "keys", {"name": "Phone"})["key"]
    revoked_key = proxy.admin("POST", "keys", {"name": "Lost"})["key"]
    proxy.admin("DELETE", "keys/Lost")
    player_key = proxy.admin("POST", "players", {"name": "Kit", "limits": {"daily_tokens": 900000}})["key"]
    proxy.open("POST", "/player/api/library", book("Diary", "Kit fears bells."), player_key).read()
    kept: list[dict[str, Any]] = [{"name": "revoked", "key": revoked_key}]
    for name, model, key, story in [
        ("settings", "mira", host_key, play_settings),
        ("table", "pia", host_key, play_table),
        ("long", "long", host_key, play_long),
        ("group", "pair", host_key, play_group),
        ("site", "site", host_key, play_site),
        ("guest", "tobin", player_key, play_guest),
    ]:
        chat = Chat(proxy, model, key)
        story(chat)
        kept.append({"name": name, **chat.record()})
    proxy.admin("PUT", "players/Kit/name", {"name": "Kitty"})
    Provider.reply = "A penny."
    response = json.load(proxy.open("POST", "/v1/responses", {"model": "tobin", "input": "What is the fare?"}, host_key))
    return [*kept, {"name": "responses", "key": host_key, "model": "tobin", "id": response["id"]}]


def main(binary: Path) -> None:
    server = ThreadingHTTPServer(("127.0.0.1", 0), Provider)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    provider = f"http://127.0.0.1:{server.server_port}/v1"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "config.toml").write_text(CONFIG.format(token=TOKEN, provider=provider))
        environment = {"AGENTRP_SECRET": "shared by the replicas"}
        command = [str(binary), "--config", "config.toml"]
        with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE, text=True) as process:
            try:
                announced = next(line for line in process.stdout or [] if "Base URL" in line)
                proxy = Proxy(announced.split()[-1].removesuffix("/v1"))
                kept = play(proxy, provider)
                export = proxy.open("GET", "/admin/api/export", None, TOKEN).read()
            finally:
                process.kill()
        with closing(sqlite3.connect(Path(folder, "data/agentrp.db"))) as database:
            if database.execute("PRAGMA user_version").fetchone() != (3,):
                sys.exit("this binary does not write format 3")
            dump = ["PRAGMA foreign_keys = OFF;", *database.iterdump(), "PRAGMA user_version = 3;"]
    (HERE / "3.sql").write_text("".join(f"{line}\n" for line in dump))
    (HERE / "3-clients.jsonl").write_text("".join(json.dumps(client, ensure_ascii=False) + "\n" for client in kept))
    (HERE / "3-export.zip").write_bytes(export)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve())
