"""A chat can have several digests, and a shop its own texts for draft replies."""

from alembic import op


def upgrade() -> None:
    op.execute("""
        CREATE TABLE new_digests (
            chat_id INTEGER NOT NULL, kind TEXT NOT NULL, cadence TEXT NOT NULL, day INTEGER NOT NULL,
            minute INTEGER NOT NULL, person_id INTEGER NOT NULL, thread TEXT, sent_at FLOAT NOT NULL,
            PRIMARY KEY (chat_id, kind, cadence),
            FOREIGN KEY (chat_id) REFERENCES chats (id) ON DELETE CASCADE,
            FOREIGN KEY (person_id) REFERENCES people (id) ON DELETE CASCADE
        )
    """)
    op.execute("""
        INSERT INTO new_digests
        SELECT chat_id, 'summary', CASE WHEN weekday IS NULL THEN 'daily' ELSE 'weekly' END, coalesce(weekday, 0),
            minute, person_id, thread, sent_at
        FROM digests
    """)
    op.execute("DROP TABLE digests")
    op.execute("ALTER TABLE new_digests RENAME TO digests")
    op.execute("""
        CREATE TABLE reply_texts (
            shop_id INTEGER NOT NULL, kind TEXT NOT NULL, topic TEXT NOT NULL, text TEXT NOT NULL,
            PRIMARY KEY (shop_id, kind, topic),
            FOREIGN KEY (shop_id) REFERENCES shops (id) ON DELETE CASCADE
        )
    """)
