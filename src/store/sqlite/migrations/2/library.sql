-- Format 2: the library. `owner` is a player's name, or empty for the admin.

-- An item's row is its current revision. Two items may now hold the same bytes.
-- `link_name` is what other files call it, and `wanted_book` the book that a card waits for.
-- `source` is its path in a backup, and `source_hash` tells whether it has changed there.
CREATE TABLE items_2 (
    owner TEXT NOT NULL,
    id TEXT NOT NULL,
    original TEXT NOT NULL REFERENCES blobs (hash),
    definition TEXT NOT NULL REFERENCES blobs (hash),
    revision INTEGER NOT NULL,
    link_name TEXT NOT NULL,
    source TEXT,
    source_hash TEXT,
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    search TEXT NOT NULL,
    profile TEXT,
    wanted_book TEXT,
    summary TEXT NOT NULL,
    PRIMARY KEY (owner, id),
    UNIQUE (owner, source)
) STRICT;

INSERT INTO items_2 (owner, id, original, definition, revision, link_name, kind, name, search, summary)
SELECT '', id, original, definition, 1, summary ->> 'name', summary ->> 'kind', summary ->> 'name',
       lower(concat_ws(' ', id, summary ->> 'name', summary ->> 'filename', summary ->> 'tags')), summary
FROM items ORDER BY rowid;

DROP TABLE items;
ALTER TABLE items_2 RENAME TO items;

CREATE INDEX items_by_original ON items (original);
CREATE INDEX items_by_definition ON items (definition);
CREATE INDEX items_by_link_name ON items (owner, kind, link_name);
CREATE INDEX items_by_name ON items (owner, kind, name);
CREATE INDEX items_by_wanted_book ON items (wanted_book) WHERE wanted_book IS NOT NULL;

-- The revisions before the current one.
CREATE TABLE revisions (
    owner TEXT NOT NULL,
    item TEXT NOT NULL,
    revision INTEGER NOT NULL,
    original TEXT NOT NULL,
    definition TEXT NOT NULL,
    summary TEXT NOT NULL,
    PRIMARY KEY (owner, item, revision),
    FOREIGN KEY (owner, item) REFERENCES items ON DELETE CASCADE
) STRICT;

-- Keeps the bytes of every revision from being collected.
CREATE TABLE item_blobs (
    owner TEXT NOT NULL,
    item TEXT NOT NULL,
    blob_hash TEXT NOT NULL REFERENCES blobs (hash),
    PRIMARY KEY (owner, item, blob_hash),
    FOREIGN KEY (owner, item) REFERENCES items ON DELETE CASCADE
) STRICT, WITHOUT ROWID;

CREATE INDEX item_blobs_by_blob ON item_blobs (blob_hash);

INSERT INTO item_blobs (owner, item, blob_hash)
SELECT '', id, original FROM items UNION SELECT '', id, definition FROM items;

-- A profile's body now holds only the fields that it was given, and one of format 1 has given them all.
-- One that is not `edited` is as its card or a backup made it.
CREATE TABLE profiles_2 (
    owner TEXT NOT NULL,
    name TEXT NOT NULL,
    card TEXT,
    body TEXT NOT NULL,
    edited INTEGER NOT NULL,
    PRIMARY KEY (owner, name)
) STRICT;

INSERT INTO profiles_2 (owner, name, card, body, edited) SELECT '', name, body ->> 'card', body, TRUE FROM profiles;
DROP TABLE profiles;
ALTER TABLE profiles_2 RENAME TO profiles;

UPDATE profiles SET edited = FALSE
WHERE card = name AND json_array_length(body, '$.books') <= 1 AND json_remove(body, '$.card', '$.books') = json('{
    "preset": null, "regex": [], "scripts": [], "persona": {"name": "", "description": ""}, "layout": "cached",
    "tools": false, "depth_injections": "keep", "continue_mode": "instruction",
    "world_info": {"scan_depth": 2, "recursive": true, "case_sensitive": false, "match_whole_words": true,
                   "include_names": true, "budget_tokens": null, "book_settings": true},
    "upstream": null, "model": null
}');

CREATE INDEX profiles_by_card ON profiles (card);

CREATE TABLE defaults (
    owner TEXT PRIMARY KEY,
    body TEXT NOT NULL
) STRICT;

-- Each counts the changes to something that a server keeps in memory.
CREATE TABLE versions (
    subject TEXT PRIMARY KEY,
    version INTEGER NOT NULL
) STRICT;

-- The fields that the last backup gave a profile or, where `profile` is null, the defaults.
CREATE TABLE moved_fields (
    owner TEXT NOT NULL,
    source TEXT NOT NULL,
    profile TEXT,
    body TEXT NOT NULL,
    PRIMARY KEY (owner, source),
    FOREIGN KEY (owner, profile) REFERENCES profiles ON DELETE CASCADE
) STRICT;
