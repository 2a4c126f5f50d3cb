"""What the service counts for its operator. Merchants' figures never come from here."""

from prometheus_client import CollectorRegistry, Counter, Histogram

_LATENCY_BUCKETS = (0.05, 0.1, 0.25, 0.5, 1, 2, 5, 15, 60, 300)


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        self.analysed = Counter("tingke_reviews_analysed", "Reviews analysed, from the cache too.", registry=registry)
        self.cache_hits = Counter("tingke_cache_hits", "Reviews answered from the cache.", registry=registry)
        self.by_dictionary = Counter(
            "tingke_dictionary_decisions", "Reviews that the dictionary decided.", registry=registry
        )
        self.failed_sends = Counter(
            "tingke_failed_sends", "Tries at sending that failed.", ["platform", "reason"], registry=registry
        )
        self.latency = Histogram(
            "tingke_answer_seconds",
            "From a review's arrival until its answer is in the outbox, for batches that somebody waits for.",
            buckets=_LATENCY_BUCKETS,
            registry=registry,
        )
