-- Format 2: chapters, embeddings, and what has been learnt of models' token counts.

-- A chapter covers the messages from `first` up to `beyond`, on every branch whose text there has the hash `source`.
CREATE TABLE chapters (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    source INTEGER NOT NULL,
    first INTEGER NOT NULL,
    beyond INTEGER NOT NULL,
    text TEXT NOT NULL,
    UNIQUE (session, source, first)
) STRICT;

-- `source` is the hash of the embedded text, and `vector` has one signed byte for each dimension.
CREATE TABLE embeddings (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    model TEXT NOT NULL,
    source INTEGER NOT NULL,
    vector BLOB NOT NULL,
    UNIQUE (session, model, source)
) STRICT;

-- The sums of the calls that were made for a Session's memory. `paid` is null while none of them had a price.
CREATE TABLE memory_calls (
    session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
    purpose TEXT NOT NULL,
    calls INTEGER NOT NULL,
    tokens INTEGER NOT NULL,
    paid REAL,
    UNIQUE (session, purpose)
) STRICT;

-- How many tokens a model last counted for each thousand that we estimated.
CREATE TABLE token_corrections (
    upstream TEXT NOT NULL,
    model TEXT NOT NULL,
    per_thousand INTEGER NOT NULL,
    PRIMARY KEY (upstream, model)
) STRICT, WITHOUT ROWID;
