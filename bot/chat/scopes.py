"""Reads a period, a product, a store and a topic from a command's words."""

from dataclasses import replace

from bot.chat.commands.command import Call, NotUnderstood
from bot.chat.commands.words import ALL, ATTRIBUTES, SENTIMENTS
from bot.chat.replies.voice import Language, catalogue, clip, lines
from bot.domain.facets import Facet
from bot.domain.periods import read_period
from bot.domain.scope import NO_VALUE, Scope, Selection
from bot.ledger import batches, facets
from lexicons.labels import Attribute, Sentiment

_MOST_WORDS = 8
_NAMES_SUGGESTED = 10
_LAST_BATCH = ("这批", "batch")
_NO_PRODUCT = [catalogue(language)["summary.no_product"] for language in Language]


def read_scope(call: Call, words: list[str], selection: Selection) -> Scope:
    if len(words) > _MOST_WORDS:
        raise NotUnderstood
    scope, names = _take_period(call, words, Scope(selection, call.voice.zone, words=tuple(words)))
    return replace(scope, timeless=_narrowed(call, scope.timeless, names), names=tuple(names)) if names else scope


def take_topic(words: list[str]) -> tuple[Attribute | None, Sentiment | None, list[str]]:
    attributes = [ATTRIBUTES[word.lower()] for word in words if word.lower() in ATTRIBUTES]
    sentiments = [SENTIMENTS[word.lower()] for word in words if word.lower() in SENTIMENTS]
    if len(attributes) > 1 or len(sentiments) > 1:
        raise NotUnderstood
    others = [word for word in words if word.lower() not in ATTRIBUTES | SENTIMENTS]
    return next(iter(attributes), None), next(iter(sentiments), None), others


def on_topic(selection: Selection, attribute: Attribute | None, sentiment: Sentiment | None) -> Selection:
    if attribute and sentiment is Sentiment.POSITIVE:
        return replace(selection, praise=attribute)
    return replace(
        selection,
        complaints=frozenset([attribute] if attribute else ()),
        sentiment=sentiment,
        complaining=not sentiment,
    )


def _take_period(call: Call, words: list[str], scope: Scope) -> tuple[Scope, list[str]]:
    for length in range(len(words), 0, -1):
        for start in range(len(words) - length + 1):
            phrase, others = " ".join(words[start : start + length]).lower(), words[:start] + words[start + length :]
            if phrase in _LAST_BATCH and (batch := batches.last_with_content(call.tx, call.actor)):
                return replace(
                    scope, timeless=replace(scope.timeless, batch_id=batch.id, with_competitors=True), period_given=True
                ), others
            if (period := read_period(phrase, call.today)) or phrase in ALL:
                return replace(scope, period=period, period_given=True), others
    return scope, words


def _narrowed(call: Call, selection: Selection, names: list[str]) -> Selection:
    products = facets.products_of(call.tx, call.actor.shop_id)
    stores = facets.values(call.tx, call.actor.shop_id, Facet.STORE)
    whole = " ".join(names)
    for name in (
        [whole] if whole in stores or whole in facets.values(call.tx, call.actor.shop_id, Facet.PRODUCT) else names
    ):
        of_product = frozenset([NO_VALUE]) if name in _NO_PRODUCT else products.titles_of(name)
        of_store = frozenset([name] if name in stores else [s for s in stores if name.casefold() in s.casefold()])
        if not (of_product or of_store) or (name.isdecimal() and name not in products.names | stores):
            raise NotUnderstood(_no_such_name(call, name, sorted(products.names) + sorted(stores)))
        facet, found = (Facet.PRODUCT, of_product) if of_product and name not in stores else (Facet.STORE, of_store)
        selection = selection.where(facet, *(found & selection.facets.get(facet, found)))
    return selection


def _no_such_name(call: Call, name: str, known: list[str]) -> str:
    voice = call.voice
    suggested = [clip(name, 16) for name in known[:_NAMES_SUGGESTED]] if call.actor.member.is_admin else []
    return lines(
        voice.say("command.no_such_name", name=voice.quote(name)),
        voice.say("command.known_names", names=voice.series(suggested)) if suggested else None,
        None if known else voice.say("command.how_to_label"),
    )
