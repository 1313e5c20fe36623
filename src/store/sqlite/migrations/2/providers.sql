-- Format 2: what the ids of the Responses API lead back to.

-- Histories as linked lists. `hash` covers the owner, the Session and every message up to this one, so responses
-- share the rows that their histories have in common. Rows with no Session are deleted by age.
CREATE TABLE response_messages (
    hash BLOB NOT NULL UNIQUE,
    earlier BLOB,
    session INTEGER REFERENCES sessions ON DELETE CASCADE,
    made_ms INTEGER NOT NULL,
    body TEXT NOT NULL
) STRICT;

CREATE INDEX response_messages_by_session ON response_messages (session, made_ms);

-- `owner` is a hash of the key and `user`. `system` ends the list of the request's leading system messages, which
-- some clients change on every turn, and `history` the list of the rest.
CREATE TABLE responses (
    id TEXT NOT NULL UNIQUE,
    owner BLOB NOT NULL,
    session INTEGER REFERENCES sessions ON DELETE CASCADE,
    made_ms INTEGER NOT NULL,
    system BLOB,
    history BLOB,
    reply TEXT NOT NULL
) STRICT;

CREATE INDEX responses_by_session ON responses (session, made_ms);
