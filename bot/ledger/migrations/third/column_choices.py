"""A shop can say what a column of its tables holds."""

from alembic import op


def upgrade() -> None:
    op.execute("""
        CREATE TABLE column_choices (
            shop_id INTEGER NOT NULL, header TEXT NOT NULL, facet TEXT NOT NULL, PRIMARY KEY (shop_id, header),
            FOREIGN KEY (shop_id) REFERENCES shops (id) ON DELETE CASCADE
        )
    """)
