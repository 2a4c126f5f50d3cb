"""Reviews as JSON, for programs."""

import json
from typing import Any

from bot.chat.replies.voice import Voice
from bot.domain.reviews import Dating, Review
from lexicons.labels import Polarity


def result(review: Review) -> dict[str, Any]:
    """The fields that `tingke analyze`, `tingke export` and the corrections share, and that `tingke train` reads."""
    analysis, verdict = review.analysis, review.verdict
    return {
        "text": review.text,
        "sentiment": verdict and verdict.sentiment,
        "probabilities": analysis and analysis.probabilities,
        "decided_by": analysis and analysis.decided_by,
        "model": analysis and analysis.model,
        "opinions": [
            {
                "attribute": opinion.attribute,
                "polarity": opinion.polarity,
                "start": opinion.start,
                "end": opinion.end,
                "quote": opinion.quote(review.text),
            }
            | ({"faults": opinion.faults} if opinion.polarity is Polarity.COMPLAINT else {})
            for opinion in (verdict.opinions if verdict else ())
        ],
        "maybe_unsafe": bool(verdict and verdict.maybe_unsafe),
    }


def stored(voice: Voice, review: Review) -> dict[str, Any]:
    fields = {"id": str(review.id), "shop": review.shop_id, "number": review.number, **result(review)}
    undated = review.dating is Dating.UNKNOWN
    fields |= {
        "date": None if undated else voice.local(review.at).isoformat(timespec="seconds"),
        "product": review.title,
        "store": review.store,
        "stars": review.stars,
        "order": review.order,
        "facets": review.facets,
        "competitor": review.competitor,
        "excluded": review.excluded,
        "corrected": review.correction is not None,
        "model_sentiment": review.analysis and review.analysis.sentiment,
        "handled": review.handled,
    }
    if review.verdict is None:
        fields["error"] = "could not be analysed" if review.failed else "waiting for analysis"
    return fields


def line(fields: dict[str, Any]) -> str:
    """One line of JSON. Three more characters are escaped, since editors and `splitlines` break a line at them."""
    text = json.dumps(fields, ensure_ascii=False)
    return text.replace("\u2028", "\\u2028").replace("\u2029", "\\u2029").replace("\x85", "\\u0085") + "\n"
