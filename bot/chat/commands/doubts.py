"""/unsafe and /safe: one word that confirms or dismisses a review that may be about safety."""

from functools import partial

from bot.actions.correcting import get_judged
from bot.actions.doubts import open_doubts, settle_doubts
from bot.chat.commands.command import Call, Command, Handler
from bot.chat.commands.words import numbers_in
from bot.chat.replies import review as wording
from bot.chat.replies.todos import doubt_line
from bot.chat.replies.voice import lines, numbered
from bot.domain.replies import Reply


def _parse(call: Call, words: list[str], *, is_unsafe: bool) -> Handler:
    return partial(_settle, call, numbers_in(words) if words else [], is_unsafe=is_unsafe)


def _settle(call: Call, numbers: list[int], *, is_unsafe: bool) -> Reply:
    voice = call.voice
    if not numbers:
        doubts = open_doubts(call.tx, call.actor)
        if not doubts:
            return call.reply("doubt.none")
        if len(doubts) > 1:
            command = voice.command("unsafe" if is_unsafe else "safe", doubts[0].number)
            text = lines(voice.say("doubt.which", command=command), *(doubt_line(voice, review) for review in doubts))
            return Reply(text, buttons=tuple(b for one in doubts for b in wording.doubt_buttons(voice, one.number)))
        numbers = [doubts[0].number]
    before = [get_judged(call.tx, call.actor, number)[0] for number in numbers]
    settled = settle_doubts(call.tx, call.actor, numbers, is_unsafe=is_unsafe)
    unchanged = [review.number for review in settled if review in before]
    changed, key = [number for number in numbers if number not in unchanged], "confirmed" if is_unsafe else "dismissed"
    said = lines(
        voice.say(f"doubt.{key}", numbers=numbered(changed)) if changed else None,
        voice.say(f"doubt.{key}_before", numbers=numbered(unchanged)) if unchanged else None,
    )
    quote = voice.quote(settled[0].text) if len(settled) == 1 else None
    if is_unsafe:
        return Reply(lines(said, quote, voice.say("doubt.next", number=numbers[0])))
    still_open = [
        review.number for review in settled if review.priority and not review.handled and not review.is_answered
    ]
    others = voice.say("doubt.still_open", numbers=numbered(still_open)) if still_open else None
    return Reply(lines(said, quote, others))


CONFIRM = Command("unsafe", partial(_parse, is_unsafe=True), about_a_review=True)
DISMISS = Command("safe", partial(_parse, is_unsafe=False), about_a_review=True)
