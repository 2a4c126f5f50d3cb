"""The words of a scope, taken from a sentence. `bot.chat.scopes` reads them, as it does any command's."""

import re
from dataclasses import replace
from datetime import date

from bot.chat.mentions import Kind, Mention
from bot.chat.periods import read_period
from bot.chat.requests.utterance import Utterance
from bot.domain.facets import Facet
from bot.domain.periods import Unit
from lexicons.labels import Sentiment

TOPICS = (Kind.FAULT, Kind.ATTRIBUTE, Kind.FACET)
TIMES = (Kind.PERIOD, Kind.ALL_TIME, Kind.LAST_BATCH)
EFFECT = "有没?有?[用效]|管不?管?用|效果|见效|起作用|[之以]后|前后|改善|灵不灵|值不值|顶用|改动|整改"

PRAISING = "夸|表扬|称赞|(?<!不)(?:喜欢(?!.*[不吗]$)|好听)|优点(?!.*缺点)|卖点|最满意|说(?:好吃|不错)的"


def scope_words(said: Utterance) -> list[str]:
    narrowing = said.all(Kind.VALUE, Kind.COMPETITOR, Kind.STARS, Kind.WORD, Kind.FOLLOWED_UP)
    mentions = [*_times(said), *narrowing, *_topics(said)]
    words = [word for mention in sorted(mentions, key=lambda mention: mention.start) for word in words_for(mention)]
    return list(dict.fromkeys([*words, *_sentiment(said)]))


def words_for(mention: Mention) -> list[str]:
    """Words that mean the same when they stand alone."""
    match mention.kind:
        case Kind.WORD:
            return [f"含:{word}" for word in mention.values]
        case Kind.STARS:
            return [f"{stars}星" for stars in mention.numbers]
        case Kind.ALL_TIME:
            return ["全部"]
        case Kind.LAST_BATCH:
            return ["这批"]
        case Kind.NUMBER:
            return ["到".join(dict.fromkeys(f"{day}日" for day in (mention.numbers[0], mention.numbers[-1])))]
    return [mention.text]


def is_a_day(mention: Mention) -> bool:
    """Whether a number, such as 8号, can be a day of the month."""
    is_worded_so = mention.kind is Kind.NUMBER and mention.text.endswith("号") and mention.text[0] not in "#第编"
    return is_worded_so and 1 <= mention.numbers[0] <= mention.numbers[-1] <= 31


def with_days(said: Utterance) -> Utterance:
    """The utterance with 18号 read as a day, as it is in a question about many reviews."""
    mentions = [_as_period(mention, said.today) if is_a_day(mention) else mention for mention in said.mentions]
    return replace(said, mentions=mentions)


def _as_period(day: Mention, today: date) -> Mention:
    (words,) = words_for(day)
    period = read_period(words, today)
    return replace(day, kind=Kind.PERIOD, text=words, period=period, numbers=()) if period else day


def is_not_past(mention: Mention, today: date) -> bool:
    """Whether it is 今天 or 明天, which often say when the answer is needed."""
    return mention.period is not None and mention.period.unit is Unit.DAYS and mention.period.first >= today


def _times(said: Utterance) -> list[Mention]:
    """Of several periods, the first that is past and that describes the reviews: 这两天不踏实，看看上周的差评."""
    times = said.all(*TIMES) or with_days(said).all(Kind.PERIOD)
    if len(times) == 2 and (both := _joined(said, *times)):
        return [both]
    starts = {mention.start for mention in said.mentions}
    placed = [time for time in times if time.end in starts or said.precedes(time, "的|评[价论]")]
    return sorted(times, key=lambda time: (is_not_past(time, said.today), time not in placed))[:1]


def _joined(said: Utterance, one: Mention, other: Mention) -> Mention | None:
    """Two periods that are listed together and that meet, as one: 10月和11月."""
    if not (one.period and other.period and re.fullmatch("[和跟与、 ]?", said.text[one.end : other.start])):
        return None
    first, second = (one, other) if one.period.first < other.period.first else (other, one)
    gap = max(one.period.first, other.period.first) - min(one.period.last, other.period.last)
    return replace(one, text=f"{first.text}到{second.text}") if gap.days == 1 else None


def _topics(said: Utterance) -> list[Mention]:
    """The faults named, or else the attributes. Beside a courier's name, or after 哪家, 快递 is no topic."""
    names_courier = any(mention.facet == Facet.COURIER for mention in said.all(Kind.VALUE))
    attributes = [
        mention
        for mention in said.all(Kind.ATTRIBUTE, Kind.FACET)
        if mention.attribute
        and not (mention.kind is Kind.FACET and (names_courier or said.follows(mention, "[哪各每按][个家些]?|找")))
        and not said.follows(mention, "[给让找]|还是")
        and not said.precedes(mention, "还是")
    ]
    return said.all(Kind.FAULT) or attributes


def _sentiment(said: Utterance) -> list[str]:
    """The word for the sentiment. There is none where several are named, as in 好评多还是差评多."""
    named = {mention.sentiments: mention.text for mention in said.all(Kind.SENTIMENT)}
    if not named and said.says(PRAISING) and not said.says("骂|嫌|吐槽|抱怨"):
        return ["好评"]
    if (Sentiment.NEGATIVE,) in named and said.all(Kind.FAULT):
        return []  # 烂果的差评 means every complaint of rot
    return list(named.values()) if len(named) == 1 else []


def mark_named(said: Utterance) -> tuple[str, Utterance] | None:
    """The note of the mark that shares most with the words, and the words without it. Of equals, the latest."""
    if not said.says(f"{EFFECT}|自从|后|少了|好[点些转]|变化|比|那[次回]|哪天|时候|删|去掉|取消"):
        return None
    best: tuple[str, list[int]] = "", []
    for note in reversed(list(said.names.marks.values())):
        short = note.casefold().replace("了", "")
        shared = [at for at in range(len(said.text) - 1) if said.text[at : at + 2] in short]
        is_only_a_name = any(all(m.start <= at < m.end for at in shared) for m in said.all(Kind.VALUE, Kind.FAULT))
        loose = [at for at, character in enumerate(said.text) if character in short and character in "换箱袋膜棉"]
        places = (shared if not is_only_a_name or said.says(f"{EFFECT}|那[次回]") else []) or (
            loose if len(loose) > 1 else []
        )
        if len(places) > len(best[1]):
            best = note, places
    note, places = best
    kept = [m for m in said.mentions if m.kind is not Kind.FACET and not _is_in_note(m, places)]
    return (note, replace(said, mentions=kept)) if note else None


def _is_in_note(mention: Mention, places: list[int]) -> bool:
    return any(mention.start <= at < mention.end for at in places) and mention.facet != Facet.PRODUCT
