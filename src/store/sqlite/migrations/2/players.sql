-- Format 2: players, and what they spend.

-- `key_hash` is null once the key has been revoked.
CREATE TABLE players (
    name TEXT PRIMARY KEY,
    key_hash TEXT UNIQUE,
    made_ms INTEGER NOT NULL,
    limits TEXT NOT NULL,
    provider_keys TEXT NOT NULL
) STRICT;

-- `day` is a date in UTC.
CREATE TABLE ledger (
    player TEXT NOT NULL REFERENCES players,
    day TEXT NOT NULL,
    profile TEXT NOT NULL,
    upstream TEXT NOT NULL,
    model TEXT NOT NULL,
    own_key INTEGER NOT NULL,
    calls INTEGER NOT NULL,
    prompt_tokens INTEGER NOT NULL,
    cached_tokens INTEGER NOT NULL,
    completion_tokens INTEGER NOT NULL,
    cost REAL NOT NULL,
    PRIMARY KEY (player, day, profile, upstream, model, own_key)
) STRICT, WITHOUT ROWID;

CREATE INDEX ledger_by_day ON ledger (day);

-- What calls that are under way may come to. A row that is not renewed was left by a server that died.
CREATE TABLE open_calls (
    id INTEGER PRIMARY KEY,
    player TEXT NOT NULL,
    is_chore INTEGER NOT NULL,
    tokens INTEGER NOT NULL,
    cost REAL NOT NULL,
    expires_ms INTEGER NOT NULL
) STRICT;

CREATE INDEX open_calls_by_player ON open_calls (player);
