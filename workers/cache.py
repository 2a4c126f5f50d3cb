"""Results in Redis, shared by all workers and all shops."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from typing import cast

from redis import Redis, RedisError

from models.results import Analysis

_KEEP_SECONDS = 7 * 24 * 3600


class RedisCache:
    """Analyses by text. The key covers the analyser's fingerprint, so other weights or code never share an entry.

    It raises nothing: a task that failed for Redis's sake would count against its reviews.
    """

    def __init__(self, redis: Redis, fingerprint: str) -> None:
        self._redis = redis
        self._fingerprint = fingerprint

    def get(self, texts: Sequence[str]) -> dict[str, Analysis]:
        known = {}
        with suppress(RedisError):
            found = cast("list[bytes | None]", self._redis.mget([self._key(text) for text in texts]))
            for text, entry in zip(texts, found, strict=True):
                if entry:
                    with suppress(ValueError, TypeError, AttributeError):
                        known[text] = Analysis.from_json(entry)
        return known

    def put(self, analyses: dict[str, Analysis]) -> None:
        if not analyses or self._is_short_of_room():
            return
        with suppress(RedisError), self._redis.pipeline(transaction=False) as pipeline:
            for text, analysis in analyses.items():
                pipeline.set(self._key(text), analysis.to_json(), ex=_KEEP_SECONDS)
            pipeline.execute()

    def _is_short_of_room(self) -> bool:
        """Whether a Redis that does not evict by LRU is half full. Filled with results, it would refuse tasks."""
        with suppress(RedisError, KeyError):
            memory = self._redis.info("memory")
            return "lru" not in memory["maxmemory_policy"] and bool(0 < memory["maxmemory"] < 2 * memory["used_memory"])
        return False

    def _key(self, text: str) -> str:
        return "tingke:cache:" + hashlib.sha256(f"{self._fingerprint}{text}".encode()).hexdigest()
