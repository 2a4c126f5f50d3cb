"""Reads a scope from a command's words: a period, facets' values, stars, a topic, a word and a competitor."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime

from bot.chat.commands.command import Call, NotUnderstood
from bot.chat.mentions import Kind, Mention, find_mentions, gaps
from bot.chat.names import ShopNames, plain_text
from bot.chat.periods import read_period
from bot.chat.replies.voice import Language, catalogue, clip, lines
from bot.domain.batches import is_overlapping
from bot.domain.facets import Facet
from bot.domain.scope import NO_VALUE, Scope, Selection
from bot.ledger import batches, entries, facets, marks, members, reviews, vocabulary
from lexicons.labels import Sentiment

_LONGEST_SCOPE = 300  # characters
_NAMES_SUGGESTED = 10
_NO_PRODUCT = [catalogue(language)["summary.no_product"].lower() for language in Language]
_COMPLAINING = ("投诉", "complaining")
_FILLER = re.compile(r"(?:[ 的和与及或跟+&×·/]|评价|and|or)*")


def shop_names(call: Call) -> ShopNames:
    tx, shop_id = call.tx, call.actor.shop_id
    values, first = facets.values_of(tx, shop_id), reviews.earliest(tx, shop_id)
    return ShopNames(
        titles=values.pop(Facet.PRODUCT, ()),
        facets=values,
        products=facets.products_of(tx, shop_id),
        aliases=vocabulary.aliases_of(tx, shop_id).keys(),
        members=[member.name for member in members.of_shop(tx, shop_id)],
        competitors=facets.competitors_of(tx, shop_id),
        marks={mark.number: mark.note for mark in marks.of_shop(tx, shop_id)},
        first_day=None if first is None else datetime.fromtimestamp(first, call.voice.zone).date(),
    )


def mentions_in(call: Call, words: list[str]) -> tuple[str, list[Mention]]:
    """The words as one plain text, and what they mention. A word may be only part of a name."""
    text = plain_text(" ".join(words))
    if len(text) > _LONGEST_SCOPE:
        raise NotUnderstood
    names = replace(shop_names(call), members=())
    mentions = find_mentions(text, names, call.today, typed=" ".join(words))
    for phrase in (re.match(".*", text), *re.finditer(r"\S+ \S+", text), *re.finditer(r"\S+", text)):
        if phrase and (whole := _read_whole(call, names, phrase, mentions)):
            others = [m for m in mentions if m.end <= whole.start or m.start >= whole.end]
            mentions = sorted([*others, whole], key=lambda mention: mention.start)
    return text, _with_range_joined(call, names, text, mentions)


def read_scope(call: Call, words: list[str], selection: Selection) -> Scope:
    """Narrows `selection`, or raises NotUnderstood with what it cannot read. Values of one facet mean any of them."""
    text, mentions = mentions_in(call, words)
    scope = Scope(selection, call.voice.zone, words=tuple(words))
    for word in _other_words(text, mentions):
        if word not in _COMPLAINING:
            raise NotUnderstood(_no_such_name(call, word))
        scope = _selecting(scope, replace(scope.timeless, complaining=True))
    for mention in mentions:
        scope = _narrowed(call, scope, mention, _as_typed(mention, words))
    return _selecting(scope, _with_praise(scope.timeless))


def _read_whole(call: Call, names: ShopNames, phrase: re.Match[str], mentions: list[Mention]) -> Mention | None:
    """A phrase as one mention, where its parts do not account for it, or where it is a whole listing's title."""
    (start, end), word = phrase.span(), phrase[0]
    inside = [m for m in mentions if m.start < end and m.end > start]
    if not word or any(m.start < start or m.end > end for m in inside):
        return None
    if word in _NO_PRODUCT:
        return Mention(Kind.VALUE, start, end, word, facet=Facet.PRODUCT, values=frozenset([NO_VALUE]))
    meant = [replace(m, start=m.start - start, end=m.end - start) for m in inside if _is_a_condition(m)]
    if not (any(_other_words(word, meant)) or word in names.folded_titles):
        return None
    if found := next((meaning for meaning in names.meanings(word) if meaning.values), None):
        is_partial = " " in word and word not in names.folded_titles
        return None if is_partial else Mention(Kind.VALUE, start, end, word, facet=found.facet, values=found.values)
    period = read_period(word, call.today, names.first_day)
    return Mention(Kind.PERIOD, start, end, word, period=period) if period else None


def _with_range_joined(call: Call, names: ShopNames, text: str, mentions: list[Mention]) -> list[Mention]:
    """Two days side by side, as in 12月1日 12月15日, are the ends of one period."""
    days = [mention for mention in mentions if mention.kind is Kind.PERIOD]
    words = text[days[0].start : days[1].end] if len(days) == 2 else ""
    if not (period := read_period(words, call.today, names.first_day)):
        return mentions
    joined = replace(days[0], end=days[1].end, text=words, period=period)
    return [joined if mention is days[0] else mention for mention in mentions if mention is not days[1]]


def _is_a_condition(mention: Mention) -> bool:
    is_unknown = mention.kind is Kind.VALUE and not mention.values
    return not is_unknown and mention.kind not in (Kind.NUMBER, Kind.MEMBER, Kind.ORDER)


def _other_words(text: str, mentions: list[Mention]) -> Iterator[str]:
    return (word for gap in gaps(text, mentions) for word in gap.split() if not _FILLER.fullmatch(word))


def _as_typed(mention: Mention, words: list[str]) -> str:
    return next((word for word in words if plain_text(word) == mention.text), mention.text)


def _narrowed(call: Call, scope: Scope, mention: Mention, name: str) -> Scope:
    selection = scope.timeless
    match mention.kind:
        case Kind.PERIOD | Kind.ALL_TIME | Kind.LAST_BATCH:
            return _dated(call, scope, mention)
        case Kind.VALUE if mention.values:
            earlier = selection.facets.get(mention.facet, ())
            return _selecting(scope, selection.where(mention.facet, *earlier, *mention.values), name)
        case Kind.COMPETITOR if len(mention.values) == 1:
            (competitor,) = mention.values
            name = call.voice.say("review.competitor", name=competitor)
            return _selecting(scope, replace(selection, competitor=competitor, with_competitors=False), name)
        case Kind.WORD if not selection.word:
            return _selecting(scope, replace(selection, word=min(mention.values)))
        case Kind.FOLLOWED_UP:
            return _selecting(scope, replace(selection, has_follow_up=True))
        case Kind.STARS:
            return _selecting(scope, replace(selection, stars=selection.stars.union(mention.numbers)))
        case Kind.SENTIMENT if len(mention.sentiments) > 1:
            return _selecting(scope, replace(selection, complaining=True))
        case Kind.SENTIMENT if selection.sentiment in (None, *mention.sentiments):
            return _selecting(scope, replace(selection, sentiment=mention.sentiments[0]))
        case Kind.FAULT:
            return _selecting(scope, replace(selection, faults=selection.faults.union(mention.faults)))
        case Kind.ATTRIBUTE | Kind.FACET if mention.attribute:
            return _selecting(scope, replace(selection, complaints=selection.complaints | {mention.attribute}))
        case Kind.SENTIMENT | Kind.WORD:
            raise NotUnderstood(call.voice.say("scope.one_at_a_time", name=call.voice.quote(name)))
        case Kind.COMPETITOR:
            raise NotUnderstood(_no_such_competitor(call))
    raise NotUnderstood(_no_such_name(call, name, mention.facet if mention.kind is Kind.VALUE else None))


def _dated(call: Call, scope: Scope, mention: Mention) -> Scope:
    if mention.kind is Kind.ALL_TIME:  # in 12月 全部 差评, it adds nothing
        return replace(scope, period_given=True)
    if scope.period:
        raise NotUnderstood(call.voice.say("scope.one_at_a_time", name=call.voice.quote(mention.text)))
    if mention.kind is Kind.PERIOD:
        return replace(scope, period=mention.period, period_given=True)
    if (batch := batches.last_with_reviews(call.tx, call.actor)) is None:
        raise NotUnderstood(call.voice.say("scope.no_batch"))
    only_news = is_overlapping(entries.outcomes(call.tx, batch.id))
    brought = replace(scope.timeless, batch_id=batch.id, without_repeats=only_news, with_competitors=True)
    return replace(scope, timeless=brought, period_given=True)


def _selecting(scope: Scope, selection: Selection, *names: str) -> Scope:
    return replace(scope, timeless=selection, names=(*scope.names, *names))


def _with_praise(selection: Selection) -> Selection:
    """好评 口感 asks for praise of the taste."""
    if selection.sentiment is Sentiment.POSITIVE and len(selection.complaints) == 1 and not selection.complaining:
        return replace(selection, sentiment=None, complaints=frozenset(), praise=min(selection.complaints))
    return selection


def _no_such_name(call: Call, name: str, facet: str | None = None) -> str:
    """`facet` is what the name would be, where that is plain. Only an admin is told the shop's names."""
    voice, names = call.voice, shop_names(call)
    shown = [facet] if facet else [Facet.PRODUCT, Facet.STORE]
    known = [clip(value, 16) for one in shown for value in sorted(names.values_of(one))][:_NAMES_SUGGESTED]
    what = voice.series([voice.say(f"scope.{one}") for one in shown])
    if facet not in (None, Facet.PRODUCT) and not known:
        return voice.say("scope.no_such_facet", name=voice.quote(name), facet=what)
    return lines(
        voice.say("scope.no_such_value" if facet else "scope.no_such_name", name=voice.quote(name)),
        voice.say("scope.known", facet=what, names=voice.series(known))
        if known and call.actor.member.is_admin
        else None,
        None if known else voice.say("command.how_to_label"),
    )


def _no_such_competitor(call: Call) -> str:
    voice, known = call.voice, sorted(facets.competitors_of(call.tx, call.actor.shop_id))
    if not (known and call.actor.member.is_admin):
        return voice.say("scope.no_competitors")
    return voice.say("scope.which_competitor", names=voice.series([clip(name, 16) for name in known]))
