-- Format 2: providers that were set up in the console.

-- The rowid gives their order. `sealed_key` is encrypted with a secret that is not in this database.
CREATE TABLE saved_providers (
    name TEXT NOT NULL UNIQUE,
    settings TEXT NOT NULL,
    sealed_key BLOB
) STRICT;
