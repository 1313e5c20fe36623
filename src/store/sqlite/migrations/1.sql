-- Originals, the definitions inside them, and fetched modules.
CREATE TABLE blobs (
    hash TEXT NOT NULL UNIQUE,
    bytes BLOB NOT NULL
) STRICT;

CREATE TABLE items (
    id TEXT PRIMARY KEY,
    original TEXT NOT NULL UNIQUE REFERENCES blobs (hash),
    definition TEXT NOT NULL REFERENCES blobs (hash),
    summary TEXT NOT NULL
) STRICT;

CREATE TABLE profiles (
    name TEXT PRIMARY KEY,
    body TEXT NOT NULL
) STRICT;

CREATE TABLE casts (
    hash TEXT PRIMARY KEY,
    manifest TEXT NOT NULL,
    pinned_ms INTEGER NOT NULL
) STRICT;

CREATE TABLE cast_blobs (
    cast_hash TEXT NOT NULL REFERENCES casts ON DELETE CASCADE,
    blob_hash TEXT NOT NULL REFERENCES blobs (hash),
    PRIMARY KEY (cast_hash, blob_hash)
) STRICT, WITHOUT ROWID;

CREATE TABLE sessions (
    id INTEGER PRIMARY KEY,
    used_ms INTEGER NOT NULL,
    body TEXT NOT NULL
) STRICT;

CREATE TABLE session_casts (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    cast_hash TEXT NOT NULL REFERENCES casts,
    PRIMARY KEY (session, cast_hash)
) STRICT, WITHOUT ROWID;

CREATE INDEX session_casts_by_cast ON session_casts (cast_hash);

-- The rowid gives the order of commits. `lookup` finds a reply by what the client was shown,
-- and `context` is the fingerprint of the message before it.
CREATE TABLE nodes (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    id INTEGER NOT NULL,
    lookup INTEGER,
    context INTEGER,
    body TEXT NOT NULL,
    UNIQUE (session, id)
) STRICT;

CREATE INDEX nodes_by_lookup ON nodes (lookup, context) WHERE lookup IS NOT NULL;

CREATE TABLE amendments (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    node INTEGER NOT NULL,
    body TEXT NOT NULL
) STRICT;

CREATE INDEX amendments_by_session ON amendments (session);

-- `owner` is the hash of a card's, preset's or script file's definition.
CREATE TABLE grants (
    owner TEXT NOT NULL,
    script TEXT NOT NULL,
    class TEXT NOT NULL,
    origin TEXT NOT NULL,
    approved INTEGER NOT NULL,
    PRIMARY KEY (owner, script, class, origin)
) STRICT, WITHOUT ROWID;

CREATE TABLE fetched (
    url TEXT PRIMARY KEY,
    hash TEXT NOT NULL REFERENCES blobs (hash),
    fetched_ms INTEGER NOT NULL
) STRICT;

-- What scripts keep across Sessions: localforage and extension settings.
CREATE TABLE script_storage (
    namespace TEXT PRIMARY KEY,
    body TEXT NOT NULL
) STRICT;
