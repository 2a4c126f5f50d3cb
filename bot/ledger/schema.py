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
    text,
)

metadata = MetaData()


def _id() -> Column[int]:
    return Column("id", Integer, primary_key=True)


def _owner(name: str, table: str, **options: Any) -> Column[int]:
    return Column(name, ForeignKey(f"{table}.id", ondelete="CASCADE"), **{"nullable": False, **options})


def _link(name: str, table: str, **options: Any) -> Column[int]:
    return Column(name, ForeignKey(f"{table}.id", ondelete="SET NULL"), **options)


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
    _required("is_owner", Boolean, False),
    _link("chat_id", "chats"),  # where alerts reach them
    Column("role_chat_id", Integer),  # where they were made an admin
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
    _required("makes_owner", Boolean, False),
)

deliveries = Table(
    "deliveries",
    metadata,
    _owner("chat_id", "chats", primary_key=True),
    Column("message_id", Text, primary_key=True),
    _required("checksum", Integer),  # tells a new edit from one delivered again
    sqlite_with_rowid=False,
)

# What stands. From `text` on, each column is derived from the parts, the analyses and the acts: see standing.py.
reviews = Table(
    "reviews",
    metadata,
    _id(),
    _owner("shop_id", "shops"),
    _required("number", Integer),
    _required("received_at", Float),
    Column("sender_id", Integer),  # who brought it first
    _required("failed", Boolean, False),
    _required("alerted", Boolean, False),
    _required("text", Text),
    _required("checksum", Integer),  # of the text; with `model`, it names the analysis that stands
    Column("follow_up_start", Integer),
    _required("at", Float),
    _required("dating", Text),
    Column("followed_at", Float),
    _required("facets", Text),
    Column("order_number", Text),
    Column("stars", Integer),
    _required("seller_reply", Text, ""),
    _required("is_answered", Boolean, False),
    Column("competitor", Text),
    Column("correction", Text),
    Column("handled_at", Float),
    Column("assignee_id", Integer),
    Column("model", Text),
    Column("sentiment", Text),
    Column("opinions", Text),
    _required("complaints", Integer, 0),  # a bit for each attribute
    _required("praises", Integer, 0),
    _required("faults", Text, ""),
    _required("maybe_unsafe", Boolean, False),
    _required("priority", Integer, 0),  # on the to-do list
    UniqueConstraint("shop_id", "number"),
    # Covers a summary, which then reads no text however the shop's rows are scattered.
    Index(
        "reviews_by_time",
        *("shop_id", "competitor", "at", "number", "dating", "facets", "stars", "sentiment", "complaints", "praises"),
        *("faults", "maybe_unsafe", "model", "failed", "followed_at", "received_at"),
    ),
    sqlite_autoincrement=True,
)

# What each source said of a review. A forgotten review leaves its parts, blank but for their digests and times.
parts = Table(
    "parts",
    metadata,
    _id(),
    _owner("shop_id", "shops"),
    Column("review_id", Integer, nullable=False, index=True),
    _required("forgotten", Boolean, False),
    _required("text_key", Text),
    Column("order_key", Text),
    _required("text", Text),
    _required("follow_up", Text),
    _required("at", Float),
    _required("dating", Text),
    _required("precision", Integer),
    Column("follow_up_at", Float),
    Column("source_id", Text),
    Column("message", Text),
    Column("order_number", Text),
    _required("facets", Text),
    Column("stars", Integer),
    _required("seller_reply", Text),
    Column("competitor", Text),
    _required("received_at", Float),
    Index("parts_by_text", "shop_id", "text_key", "precision", "at"),
    *(
        Index(f"parts_by_{name}", "shop_id", name, sqlite_where=text(f"{name} IS NOT NULL"))
        for name in ("source_id", "order_key", "message")
    ),
    sqlite_autoincrement=True,
)

analyses = Table(
    "analyses",
    metadata,
    _owner("review_id", "reviews", primary_key=True),
    Column("checksum", Integer, primary_key=True),  # of the text that was analysed
    Column("model", Text, primary_key=True),
    _required("at", Float),
    _required("result", Text),
    sqlite_with_rowid=False,
)

acts = Table(
    "acts",
    metadata,
    _id(),
    _owner("shop_id", "shops", index=True),
    _owner("review_id", "reviews", nullable=True, index=True),
    Column("member_id", Integer),
    _required("at", Float),
    _required("kind", Text),
    _required("value", Text, ""),
    Column("correction", Text),
    Column("target_id", Integer),
    _required("seen", Text, ""),
    sqlite_autoincrement=True,
)

# Each value that some review has, and each competitor's name, so that a scope is read without a look at the reviews.
facet_values = Table(
    "facet_values",
    metadata,
    _owner("shop_id", "shops", primary_key=True),
    Column("facet", Text, primary_key=True),
    Column("value", Text, primary_key=True),
    sqlite_with_rowid=False,
)

exclusions = Table(
    "exclusions",
    metadata,
    _owner("review_id", "reviews", primary_key=True),
    _required("shop_id", Integer),
    _required("group_number", Integer),
)

orders = Table(
    "orders",
    metadata,
    _owner("batch_id", "batches", primary_key=True),
    Column("position", Integer, primary_key=True),
    _required("shop_id", Integer),
    _required("order_key", Text),
    _required("facets", Text),
    Index("orders_by_key", "shop_id", "order_key"),
    sqlite_with_rowid=False,
)

batches = Table(
    "batches",
    metadata,
    _id(),
    _owner("shop_id", "shops", index=True),
    _link("chat_id", "chats", index=True),  # a chat that is removed leaves its batches, which hold its reviews
    _link("person_id", "people", index=True),
    _required("message_id", Text),
    Column("thread", Text),
    _required("kind", Text),
    _required("stage", Text),
    _required("opened_at", Float),
    _required("closes_at", Float),
    _required("size", Integer, 0),
    Column("digest", Text, index=True),
    Column("told_at", Float),
    _required("attempts", Integer, 0),
    _required("superseded", Boolean, False),
    _required("overtaken", Boolean, False),
    _required("photo_text", Text, ""),
    *(_required(name, Text, "{}") for name in ("caption", "skipped", "layout", "authors")),
    _required("failure", Text, "null"),
    Index("batches_by_stage", "stage"),
    sqlite_autoincrement=True,
)

# Which batch brought which part. A part lives until every batch that brought it is undone, and a review as its parts.
entries = Table(
    "entries",
    metadata,
    _owner("batch_id", "batches", primary_key=True),
    Column("position", Integer, primary_key=True),
    _owner("part_id", "parts", index=True),
    _required("review_id", Integer),
    _required("message_id", Text),
    _required("outcome", Text),
    Index("entries_by_review", "review_id"),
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
    Column("max_task_size", Integer),  # after a failure: the size of the largest task it may join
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
    _required("runs_group", Boolean, False),
    _required("note", Text, ""),
    sqlite_autoincrement=True,
)

turns = Table(
    "turns",
    metadata,
    _owner("chat_id", "chats", primary_key=True),
    _owner("person_id", "people", primary_key=True),
    _required("at", Float),
    _required("question", Text),
    _required("on_reviews", Text),
    _required("shown", Text),
    _required("shown_at", Float),
    _required("pending", Text),
    _required("message_id", Text),
    _required("text", Text),
)

held_texts = Table(
    "held_texts",
    metadata,
    _owner("shop_id", "shops", primary_key=True),
    Column("number", Integer, primary_key=True),
    _link("chat_id", "chats"),
    _owner("person_id", "people"),
    _required("message_id", Text),
    _required("held_at", Float),
    _required("text", Text),
)

notices = Table(
    "notices",
    metadata,
    _id(),
    _owner("chat_id", "chats"),
    _required("kind", Text),
    _required("body", Text),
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
    _required("urgency", Text, "answer"),
    _required("state", Text, "waiting"),
    _required("state_since", Float, 0),  # when it was held, or staged
    _required("carried_over", Boolean, False),  # it was held until the chat's latest message
    _required("may_reroute", Boolean, False),
    _required("offers_rest", Boolean, False),
    Column("rest_of", Integer),  # the row from which this text was cut
    Column("key", Text),  # by which the platform knows a repeat
    Index("outbox_by_chat", "platform", "address"),
    sqlite_autoincrement=True,
)

reply_windows = Table(
    "reply_windows",
    metadata,
    Column("platform", Text, primary_key=True),
    Column("address", Text, primary_key=True),
    _required("opened_at", Float),
    _required("closes_at", Float),
    _required("replies_left", Integer),
)

adapter_state = Table(
    "adapter_state",
    metadata,
    Column("platform", Text, primary_key=True),
    Column("name", Text, primary_key=True),
    _required("value", Text),
)

return_codes = Table(
    "return_codes",
    metadata,
    _owner("chat_id", "chats", primary_key=True),
    Column("digest", Text),  # none: the chat was cut off before it had a code
    _required("cut_off", Boolean),  # its id has expired, so its code works
)

terms = Table(
    "terms",
    metadata,
    _owner("shop_id", "shops", primary_key=True),
    Column("word", Text, primary_key=True),
    _required("attribute", Text),
    _required("polarity", Text),
    Column("fault", Text),
)

# A term was taught or removed, and the shop's reviews below this number have yet to be judged again.
term_changes = Table(
    "term_changes",
    metadata,
    _owner("shop_id", "shops", primary_key=True),
    Column("word", Text, primary_key=True),
    _required("below", Integer),
)

# How far a shop's stored reviews have been analysed again by a new model, from the newest down.
reanalyses = Table(
    "reanalyses",
    metadata,
    _owner("shop_id", "shops", primary_key=True),
    _required("model", Text),
    Column("below", Integer),  # a review's number; none: finished
    _required("queued", Integer),
)

aliases = Table(
    "aliases",
    metadata,
    _owner("shop_id", "shops", primary_key=True),
    Column("alias", Text, primary_key=True),
    _required("product", Text),
)

column_choices = Table(
    "column_choices",
    metadata,
    _owner("shop_id", "shops", primary_key=True),
    Column("header", Text, primary_key=True),
    _required("facet", Text),  # empty where the column is left out
)

digests = Table(
    "digests",
    metadata,
    _owner("chat_id", "chats", primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("cadence", Text, primary_key=True),
    _required("day", Integer),
    _required("minute", Integer),
    _owner("person_id", "people"),
    Column("thread", Text),
    _required("sent_at", Float),
)

reply_texts = Table(
    "reply_texts",
    metadata,
    _owner("shop_id", "shops", primary_key=True),
    Column("kind", Text, primary_key=True),
    Column("topic", Text, primary_key=True),
    _required("text", Text),
)

rises = Table(
    "rises",
    metadata,
    _owner("shop_id", "shops", primary_key=True),
    Column("attribute", Text, primary_key=True),
    _required("seen_at", Float),
)

marks = Table(
    "marks",
    metadata,
    _owner("shop_id", "shops", primary_key=True),
    Column("number", Integer, primary_key=True),
    _required("day", Text),  # as 2026-11-15
    _required("note", Text),
    _required("facets", Text),  # JSON: the values of each facet
)

presence = Table(
    "presence",
    metadata,
    Column("platform", Text, primary_key=True),
    _required("online_at", Float),
)
