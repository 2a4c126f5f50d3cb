"""/remedy and /template: what a shop offers its buyers, and its own words for draft replies."""

import re
from collections import defaultdict
from functools import partial

from bot.actions import drafting
from bot.chat.commands.command import Call, Command, Handler, NotUnderstood
from bot.chat.commands.words import ATTRIBUTES, LIST, REMOVE, SENTIMENTS
from bot.chat.replies.guidance import usage
from bot.chat.replies.voice import Voice, lines
from bot.domain.replies import Reply
from bot.domain.reply_texts import GENERAL, TOPICS, TextKind
from bot.domain.shops import Role
from lexicons.faults import faults_named

_FIRST_WORD = re.compile(r"([^\s:：]+)[\s:：]*(.*)", re.DOTALL)


def _parse(kind: TextKind, call: Call, words: list[str]) -> Handler:
    if not words or " ".join(words).lower() in LIST:
        return partial(_list, call, kind)
    is_removal = words[0].lower() in REMOVE
    topics, text = _take_topics(kind, " ".join(words[is_removal:]))
    if is_removal == bool(text) or (topics == [GENERAL] and kind is TextKind.TEMPLATE):
        raise NotUnderstood
    return partial(_remove, call, kind, topics) if is_removal else partial(_set, call, kind, topics, text)


def _take_topics(kind: TextKind, text: str) -> tuple[list[str], str]:
    """What the first word names, and the rest. An everyday word such as 慢 may name two faults."""
    if found := _FIRST_WORD.fullmatch(text):
        word = found[1].lower()
        sentiment = SENTIMENTS.get(word) if kind is TextKind.TEMPLATE else None
        broader = ATTRIBUTES.get(word) or sentiment
        if topics := faults_named(word) or ([broader] if broader else []):
            return list(topics), found[2]
    return [GENERAL], text


def _list(call: Call, kind: TextKind) -> Reply:
    voice, by_text = call.voice, defaultdict(list)
    for topic, text in drafting.list_texts(call.tx, call.actor, kind).items():
        by_text[text].append(topic)
    listed = [voice.say("reply.text_line", topic=_name(voice, topics), text=text) for text, topics in by_text.items()]
    return Reply(f"{lines(*listed) or voice.say(f'{kind}.none')}\n\n{usage(voice, kind)}")


def _set(call: Call, kind: TextKind, topics: list[str], text: str) -> Reply:
    for topic in topics:
        drafting.set_text(call.tx, call.actor, kind, topic, text)
    return call.reply(f"{kind}.set", topic=_name(call.voice, topics), text=text)


def _remove(call: Call, kind: TextKind, topics: list[str]) -> Reply:
    stored = drafting.list_texts(call.tx, call.actor, kind)
    topics = [topic for topic in topics if topic in stored] or topics
    for topic in topics:
        drafting.remove_text(call.tx, call.actor, kind, topic)
    return call.reply(f"{kind}.removed", topic=_name(call.voice, topics))


def _name(voice: Voice, topics: list[str]) -> str:
    return voice.series([voice.name(TOPICS[topic]) if topic else voice.say("remedy.general") for topic in topics])


REMEDY = Command("remedy", partial(_parse, TextKind.REMEDY), Role.ADMIN, keeps_punctuation=True, needs_a_gap=True)
TEMPLATE = Command("template", partial(_parse, TextKind.TEMPLATE), Role.ADMIN, keeps_punctuation=True, needs_a_gap=True)
