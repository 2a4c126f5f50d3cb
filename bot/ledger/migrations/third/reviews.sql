-- The new tables. Those that replace one are built beside it as new_NAME.
CREATE TABLE new_reviews (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    shop_id INTEGER NOT NULL, number INTEGER NOT NULL, received_at FLOAT NOT NULL, sender_id INTEGER,
    failed BOOLEAN NOT NULL, alerted BOOLEAN NOT NULL,
    text TEXT NOT NULL, checksum INTEGER NOT NULL, follow_up_start INTEGER,
    at FLOAT NOT NULL, dating TEXT NOT NULL, followed_at FLOAT,
    facets TEXT NOT NULL, order_number TEXT, stars INTEGER, seller_reply TEXT NOT NULL DEFAULT '', competitor TEXT,
    is_answered BOOLEAN NOT NULL DEFAULT 0, correction TEXT, handled_at FLOAT, assignee_id INTEGER,
    model TEXT, sentiment TEXT, opinions TEXT, complaints INTEGER NOT NULL, praises INTEGER NOT NULL,
    faults TEXT NOT NULL DEFAULT '', maybe_unsafe BOOLEAN NOT NULL DEFAULT 0, priority INTEGER NOT NULL,
    UNIQUE (shop_id, number),
    FOREIGN KEY (shop_id) REFERENCES shops (id) ON DELETE CASCADE
);
CREATE TABLE parts (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    shop_id INTEGER NOT NULL, review_id INTEGER NOT NULL, forgotten BOOLEAN NOT NULL DEFAULT 0,
    text_key TEXT NOT NULL, order_key TEXT, text TEXT NOT NULL, follow_up TEXT NOT NULL,
    at FLOAT NOT NULL, dating TEXT NOT NULL, precision INTEGER NOT NULL, follow_up_at FLOAT,
    source_id TEXT, message TEXT, order_number TEXT, facets TEXT NOT NULL, stars INTEGER,
    seller_reply TEXT NOT NULL DEFAULT '', competitor TEXT, received_at FLOAT NOT NULL,
    FOREIGN KEY (shop_id) REFERENCES shops (id) ON DELETE CASCADE
);
CREATE TABLE analyses (
    review_id INTEGER NOT NULL, checksum INTEGER NOT NULL, model TEXT NOT NULL, at FLOAT NOT NULL, result TEXT NOT NULL,
    PRIMARY KEY (review_id, checksum, model),
    FOREIGN KEY (review_id) REFERENCES reviews (id) ON DELETE CASCADE
) WITHOUT ROWID;
CREATE TABLE acts (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    shop_id INTEGER NOT NULL, review_id INTEGER, member_id INTEGER, at FLOAT NOT NULL, kind TEXT NOT NULL,
    value TEXT NOT NULL DEFAULT '', correction TEXT, target_id INTEGER, seen TEXT NOT NULL,
    FOREIGN KEY (shop_id) REFERENCES shops (id) ON DELETE CASCADE,
    FOREIGN KEY (review_id) REFERENCES reviews (id) ON DELETE CASCADE
);
CREATE TABLE facet_values (
    shop_id INTEGER NOT NULL, facet TEXT NOT NULL, value TEXT NOT NULL,
    PRIMARY KEY (shop_id, facet, value),
    FOREIGN KEY (shop_id) REFERENCES shops (id) ON DELETE CASCADE
) WITHOUT ROWID;
CREATE TABLE orders (
    batch_id INTEGER NOT NULL, position INTEGER NOT NULL,
    shop_id INTEGER NOT NULL, order_key TEXT NOT NULL, facets TEXT NOT NULL,
    PRIMARY KEY (batch_id, position),
    FOREIGN KEY (batch_id) REFERENCES batches (id) ON DELETE CASCADE
) WITHOUT ROWID;
CREATE TABLE new_batches (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT,
    shop_id INTEGER NOT NULL, chat_id INTEGER, person_id INTEGER, message_id TEXT NOT NULL, thread TEXT,
    kind TEXT NOT NULL, stage TEXT NOT NULL, opened_at FLOAT NOT NULL, closes_at FLOAT NOT NULL, size INTEGER NOT NULL,
    digest TEXT, told_at FLOAT, attempts INTEGER NOT NULL DEFAULT 0,
    superseded BOOLEAN NOT NULL DEFAULT 0, overtaken BOOLEAN NOT NULL DEFAULT 0, photo_text TEXT NOT NULL DEFAULT '',
    caption TEXT NOT NULL DEFAULT '{}', skipped TEXT NOT NULL DEFAULT '{}', layout TEXT NOT NULL DEFAULT '{}',
    authors TEXT NOT NULL DEFAULT '{}', failure TEXT NOT NULL DEFAULT 'null',
    FOREIGN KEY (shop_id) REFERENCES shops (id) ON DELETE CASCADE,
    FOREIGN KEY (chat_id) REFERENCES chats (id) ON DELETE SET NULL,
    FOREIGN KEY (person_id) REFERENCES people (id) ON DELETE SET NULL
);
CREATE TABLE new_entries (
    batch_id INTEGER NOT NULL, position INTEGER NOT NULL,
    part_id INTEGER NOT NULL, review_id INTEGER NOT NULL, message_id TEXT NOT NULL, outcome TEXT NOT NULL,
    PRIMARY KEY (batch_id, position),
    FOREIGN KEY (batch_id) REFERENCES batches (id) ON DELETE CASCADE,
    FOREIGN KEY (part_id) REFERENCES parts (id) ON DELETE CASCADE
) WITHOUT ROWID;
CREATE TABLE reanalyses (
    shop_id INTEGER NOT NULL PRIMARY KEY, model TEXT NOT NULL, below INTEGER, queued INTEGER NOT NULL,
    FOREIGN KEY (shop_id) REFERENCES shops (id) ON DELETE CASCADE
);
ALTER TABLE lessons RENAME TO term_changes;
ALTER TABLE terms ADD COLUMN fault TEXT;
ALTER TABLE jobs RENAME COLUMN most_mates TO max_task_size;
-- Ids are never used twice, not even those of rows that are gone.
INSERT INTO sqlite_sequence SELECT 'new_' || name, seq FROM sqlite_sequence WHERE name IN ('reviews', 'batches');

-- The rows are copied here.

DROP TABLE entries;
DROP TABLE batches;
DROP TABLE reviews;
ALTER TABLE new_reviews RENAME TO reviews;
ALTER TABLE new_batches RENAME TO batches;
ALTER TABLE new_entries RENAME TO entries;
INSERT INTO facet_values SELECT DISTINCT shop_id, key, value FROM reviews, json_each(reviews.facets);
CREATE INDEX reviews_by_time ON reviews (
    shop_id, competitor, at, number, dating, facets, stars, sentiment, complaints, praises,
    faults, maybe_unsafe, model, failed, followed_at, received_at
);
CREATE INDEX ix_parts_review_id ON parts (review_id);
CREATE INDEX parts_by_text ON parts (shop_id, text_key, precision, at);
CREATE INDEX parts_by_source_id ON parts (shop_id, source_id) WHERE source_id IS NOT NULL;
CREATE INDEX parts_by_order_key ON parts (shop_id, order_key) WHERE order_key IS NOT NULL;
CREATE INDEX parts_by_message ON parts (shop_id, message) WHERE message IS NOT NULL;
CREATE INDEX ix_acts_shop_id ON acts (shop_id);
CREATE INDEX ix_acts_review_id ON acts (review_id);
CREATE INDEX orders_by_key ON orders (shop_id, order_key);
CREATE INDEX ix_batches_shop_id ON batches (shop_id);
CREATE INDEX ix_batches_chat_id ON batches (chat_id);
CREATE INDEX ix_batches_person_id ON batches (person_id);
CREATE INDEX ix_batches_digest ON batches (digest);
CREATE INDEX batches_by_stage ON batches (stage);
CREATE INDEX ix_entries_part_id ON entries (part_id);
CREATE INDEX entries_by_review ON entries (review_id);
