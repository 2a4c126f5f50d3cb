"""The ledger's tables. A change here needs a migration; a test compares the two. Times are Unix seconds."""

from typing import Any

from sqlalchemy import (
    Boolean,
    Column,
    Float,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
)

metadata = MetaData()


def _id() -> Column[int]:
    return Column("id", Integer, primary_key=True)


def _owner(name: str, table: str, **options: Any) -> Column[int]:
    return Column(name, ForeignKey(f"{table}.id", ondelete="CASCADE"), **{"nullable": False, **options})


def _required(name: str, kind: Any, default: Any = None) -> Column[Any]:
    return Column(name, kind, nullable=False, default=default)


shops = Table(
    "shops",
    metadata,
    _id(),
    _required("created_at", Float),
    _required("last_number", Integer, 0),  # review numbers are never used twice
    Column("timezone", Text),
    Column("keep_days", Integer),
    sqlite_autoincrement=True,
)

chats = Table(
    "chats",
    metadata,
    _id(),
    _owner("shop_id", "shops", index=True),
    _required("platform", Text),
    _required("address", Text),
    _required("is_group", Boolean),
    _required("slash_commands", Boolean),
    _required("takes_forwards", Boolean, False),
    _required("joined_at", Float),
    _required("active_at", Float),
    UniqueConstraint("platform", "address"),
    sqlite_autoincrement=True,
)

people = Table(
    "people",
    metadata,
    _id(),
    _owner("shop_id", "shops"),
    _required("platform", Text),
    _required("address", Text),
    _required("name", Text),
    _required("is_admin", Boolean, False),
    Column("chat_id", ForeignKey("chats.id", ondelete="SET NULL")),  # where alerts reach them
    Column("confirming", Text),
    Column("confirming_since", Float),
    UniqueConstraint("shop_id", "platform", "address"),
    sqlite_autoincrement=True,
)

invites = Table(
    "invites",
    metadata,
    Column("digest", Text, primary_key=True),
    _owner("shop_id", "shops", nullable=True),  # none: the code makes a new shop
    _required("expires_at", Float),
    _required("makes_admin", Boolean, False),
)

deliveries = Table(
    "deliveries",
    metadata,
    _owner("chat_id", "chats", primary_key=True),
    Column("message_id", Text, primary_key=True),
    _required("checksum", Integer),  # tells a new edit from one delivered again
    sqlite_with_rowid=False,
)

reviews = Table(
    "reviews",
    metadata,
    _id(),
    _owner("shop_id", "shops"),
    _required("number", Integer),
    _required("text", Text),
    Column("source_id", Text),
    Column("likeness", Text),  # equal for two copies of one review
    _required("received_at", Float),
    _required("at", Float),
    _required("dating", Text),
    Column("product", Text),
    Column("store", Text),
    Column("stars", Integer),
    Column("analysis", Text),  # the model's result, which nothing overwrites
    Column("correction", Text),
    # The verdict that stands: the model's, then the shop's terms, then the correction.
    Column("sentiment", Text),
    Column("opinions", Text),
    _required("complaints", Integer, 0),  # a bit for each attribute
    _required("praises", Integer, 0),
    _required("failed", Boolean, False),
    _required("alerted", Boolean, False),
    Column("handled_at", Float),
    UniqueConstraint("shop_id", "number"),
    Index("reviews_by_source", "shop_id", "source_id"),
    Index("reviews_by_likeness", "shop_id", "likeness"),
    # Covers a summary, which then reads no text however the shop's rows are scattered.
    Index(
        "reviews_by_time",
        *("shop_id", "at", "number", "dating", "product", "store", "sentiment", "complaints", "praises", "failed"),
    ),
    Index("reviews_by_product", "shop_id", "product", "store"),
    sqlite_autoincrement=True,
)

batches = Table(
    "batches",
    metadata,
    _id(),
    _owner("chat_id", "chats", index=True),
    _owner("person_id", "people", index=True),
    _required("message_id", Text),
    Column("thread", Text),
    _required("kind", Text),
    _required("stage", Text),
    _required("opened_at", Float),
    _required("closes_at", Float),  # until then, more of a burst may join
    _required("size", Integer, 0),
    _required("notes", Text),
    Column("digest", Text, index=True),  # of a file's content
    Column("told_at", Float),  # when its sender last heard of its progress
    Index("batches_by_stage", "stage"),
    sqlite_autoincrement=True,
)

# Which batch brought which review. A review lives until every batch that brought it is undone.
entries = Table(
    "entries",
    metadata,
    _owner("batch_id", "batches", primary_key=True),
    Column("position", Integer, primary_key=True),
    _owner("review_id", "reviews", index=True),
    _required("message_id", Text),
    _required("is_repeat", Boolean),
    Column("length_before", Integer),  # of the review's text, where this entry added a follow-up
    sqlite_with_rowid=False,
)

uploads = Table(
    "uploads",
    metadata,
    _id(),
    _owner("batch_id", "batches", index=True),
    _required("name", Text),
    _required("key", Text),  # in the private folder
    Column("fault", Text),
    sqlite_autoincrement=True,
)

# A job is for one text: when the text changes the job is replaced, so a stale result finds none.
jobs = Table(
    "jobs",
    metadata,
    _id(),
    _owner("shop_id", "shops"),
    _required("queue", Text),
    _owner("review_id", "reviews", nullable=True, unique=True),
    _owner("upload_id", "uploads", nullable=True, unique=True),
    _required("queued_at", Float),
    Column("lease", Text),
    Column("leased_until", Float),
    Column("began_at", Float),
    Column("most_mates", Integer),  # after a failure: the size of the largest task it may join
    _required("failures", Integer, 0),  # alone in its task
    Index("jobs_by_turn", "lease", "queue", "shop_id"),
    sqlite_autoincrement=True,
)

# Commands too slow to run while the platform waits.
requests = Table(
    "requests",
    metadata,
    _id(),
    _owner("chat_id", "chats"),
    _owner("person_id", "people"),
    _required("text", Text),
    Column("message_id", Text),
    Column("thread", Text),
    sqlite_autoincrement=True,
)

# Addressed by platform, not by chat: strangers and deleted shops are answered too.
outbox = Table(
    "outbox",
    metadata,
    _id(),
    _required("platform", Text),
    _required("address", Text),
    _required("in_group", Boolean),
    Column("reply_to", Text),
    Column("thread", Text),
    _required("text", Text, ""),
    _required("buttons", Text, "[]"),
    Column("document_name", Text),
    _required("is_picture", Boolean, False),
    _required("after_scrub", Boolean, False),  # says that text is gone, so it waits until that is true
    Column("document", LargeBinary),
    Index("outbox_by_chat", "platform", "address"),
    sqlite_autoincrement=True,
)

terms = Table(
    "terms",
    metadata,
    _owner("shop_id", "shops", primary_key=True),
    Column("word", Text, primary_key=True),
    _required("attribute", Text),
    _required("polarity", Text),
)

# A term was taught or removed, and the shop's reviews below this number have yet to be judged again.
lessons = Table(
    "lessons",
    metadata,
    _owner("shop_id", "shops", primary_key=True),
    Column("word", Text, primary_key=True),
    _required("below", Integer),
)

aliases = Table(
    "aliases",
    metadata,
    _owner("shop_id", "shops", primary_key=True),
    Column("alias", Text, primary_key=True),
    _required("product", Text),
)

digests = Table(
    "digests",
    metadata,
    _owner("chat_id", "chats", primary_key=True),
    _owner("person_id", "people"),
    Column("thread", Text),
    Column("weekday", Integer),  # none: every day
    _required("minute", Integer),  # of the shop's day
    _required("sent_at", Float),
)

rises = Table(
    "rises",
    metadata,
    _owner("shop_id", "shops", primary_key=True),
    Column("attribute", Text, primary_key=True),
    _required("seen_at", Float),
)

presence = Table(
    "presence",
    metadata,
    Column("platform", Text, primary_key=True),
    _required("online_at", Float),
)
