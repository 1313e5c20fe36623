-- The tables and columns of format 3 that both engines spell alike, and whose rows need no code to fill them.

-- A revoked key loses its name and keeps its row, so that it is never taken for a provider's key and passed on.
CREATE TABLE host_keys (key_hash TEXT PRIMARY KEY, name TEXT UNIQUE, made_ms BIGINT NOT NULL);
CREATE TABLE listed_keys (key_hash TEXT PRIMARY KEY);

-- A player's id is the name under which format 2 filed and hashed their things.
ALTER TABLE players RENAME COLUMN name TO id;
ALTER TABLE players ADD COLUMN name TEXT;
ALTER TABLE players ADD COLUMN unproven_keys TEXT NOT NULL DEFAULT '[]';
UPDATE players SET name = id;
CREATE UNIQUE INDEX players_by_name ON players (name);
ALTER TABLE script_storage ADD COLUMN player TEXT;

-- It has one row at most.
CREATE TABLE added_access (body TEXT NOT NULL);

CREATE TABLE given_sessions (session BIGINT PRIMARY KEY REFERENCES sessions ON DELETE CASCADE);

CREATE TABLE reload_requests (
    item TEXT PRIMARY KEY,
    made_ms BIGINT NOT NULL,
    is_taken BOOLEAN NOT NULL,
    reloaded BIGINT,
    failed BIGINT
);

-- The open calls of format 2 do not say which line of the ledger each belongs to.
DROP TABLE open_calls;
CREATE TABLE open_calls (
    id BIGINT PRIMARY KEY,
    is_chore BOOLEAN NOT NULL,
    expires_ms BIGINT NOT NULL,
    day TEXT NOT NULL,
    player TEXT NOT NULL,
    profile TEXT NOT NULL,
    upstream TEXT NOT NULL,
    model TEXT NOT NULL,
    own_key BOOLEAN NOT NULL,
    calls BIGINT NOT NULL,
    prompt_tokens BIGINT NOT NULL,
    cached_tokens BIGINT NOT NULL,
    completion_tokens BIGINT NOT NULL,
    cost DOUBLE PRECISION NOT NULL
);
CREATE INDEX open_calls_by_player ON open_calls (player);

-- Format 2 has such sums for memory alone, and none of a provider's figures.
CREATE TABLE session_calls (
    session BIGINT NOT NULL REFERENCES sessions ON DELETE CASCADE,
    purpose TEXT NOT NULL,
    calls BIGINT NOT NULL,
    prompt_tokens BIGINT,
    cached_tokens BIGINT,
    cache_write_tokens BIGINT,
    completion_tokens BIGINT,
    unreported_tokens BIGINT NOT NULL,
    paid DOUBLE PRECISION,
    saved DOUBLE PRECISION,
    PRIMARY KEY (session, purpose)
);
INSERT INTO session_calls (session, purpose, calls, unreported_tokens, paid)
    SELECT session, purpose, calls, tokens, paid FROM memory_calls;
DROP TABLE memory_calls;

ALTER TABLE saved_providers ADD COLUMN sealed_headers TEXT NOT NULL DEFAULT '{}';
-- It has one row at most, which may name an upstream of the config.
CREATE TABLE default_upstream (name TEXT PRIMARY KEY);

-- These repeat some of a story's settings, for lists and searches.
ALTER TABLE sessions ADD COLUMN cast_hash TEXT;
-- One name a line.
ALTER TABLE sessions ADD COLUMN card_names TEXT NOT NULL DEFAULT '';
-- Null if the player has left the message as it was, and empty if they have deleted it.
ALTER TABLE nodes ADD COLUMN edited_text TEXT;
