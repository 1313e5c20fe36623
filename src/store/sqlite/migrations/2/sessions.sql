-- Format 2: Sessions. `format_2.rs` then moves each of `format_1_nodes` into `nodes`, and drops that table.

-- `version` counts commits, so that a copy in memory can be checked.
ALTER TABLE sessions ADD COLUMN head INTEGER NOT NULL DEFAULT 0;
ALTER TABLE sessions ADD COLUMN version INTEGER NOT NULL DEFAULT 0;
ALTER TABLE sessions ADD COLUMN title TEXT;
-- These three repeat what `body` holds, for lists.
ALTER TABLE sessions ADD COLUMN profile TEXT NOT NULL DEFAULT '';
ALTER TABLE sessions ADD COLUMN scope TEXT NOT NULL DEFAULT '';
ALTER TABLE sessions ADD COLUMN player TEXT;
CREATE INDEX sessions_by_player ON sessions (player) WHERE player IS NOT NULL;
UPDATE sessions SET profile = body ->> 'profile', scope = body -> 'scope';
UPDATE sessions SET head = coalesce((SELECT id FROM nodes WHERE session = sessions.id ORDER BY rowid DESC LIMIT 1), 0);

-- What clients were shown, newest last. `context` is the fingerprint of the message before it.
CREATE TABLE lookups (
    key INTEGER NOT NULL,
    context INTEGER NOT NULL,
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    node INTEGER NOT NULL
) STRICT;

INSERT INTO lookups (key, context, session, node)
SELECT lookup, context, session, id FROM nodes WHERE lookup IS NOT NULL ORDER BY rowid;
CREATE INDEX lookups_by_key ON lookups (key, context);
CREATE INDEX lookups_by_session ON lookups (session);

DROP INDEX nodes_by_lookup;
ALTER TABLE nodes RENAME TO format_1_nodes;

-- The rowid gives the order of commits. A copy has only its outline, and the id of its `original`.
CREATE TABLE nodes (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    id INTEGER NOT NULL,
    original INTEGER NOT NULL,
    outline TEXT NOT NULL,
    changes TEXT,
    details TEXT,
    text TEXT,
    UNIQUE (session, id)
) STRICT;

DROP INDEX amendments_by_session;
ALTER TABLE amendments RENAME TO format_1_amendments;

-- `number` counts a node's amendments from 1.
CREATE TABLE amendments (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    node INTEGER NOT NULL,
    number INTEGER NOT NULL,
    body TEXT NOT NULL,
    UNIQUE (session, node, number)
) STRICT;

INSERT INTO amendments (session, node, number, body)
SELECT session, node, row_number() OVER (PARTITION BY session, node ORDER BY rowid), body FROM format_1_amendments;
DROP TABLE format_1_amendments;

-- An imported chat of the admin's belongs to the first listed key that resumes it. `claimant` is a hash of that key.
CREATE TABLE chat_claims (
    owner TEXT NOT NULL,
    item TEXT NOT NULL,
    claimant TEXT NOT NULL,
    PRIMARY KEY (owner, item),
    FOREIGN KEY (owner, item) REFERENCES items ON DELETE CASCADE
) STRICT, WITHOUT ROWID;
