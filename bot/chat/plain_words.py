"""Answers typed words that are no exact command: serves a request, asks about an unsure text, or lets a review pass."""

from dataclasses import replace

from bot.actions.doubts import open_doubts
from bot.actions.holding import hold_text, list_held, take_back_text
from bot.chat.commands import held, reply
from bot.chat.commands.command import Call, NotUnderstood
from bot.chat.commands.registry import ParsedCommand, parse_command
from bot.chat.commands.running import run_command
from bot.chat.commands.words import AS_REQUEST, AS_REVIEW, CANCEL, CONFIRM
from bot.chat.memory import context_of, note_decision, remember
from bot.chat.replies.voice import buttons, lines
from bot.chat.requests.detection import Classification, Decision
from bot.chat.requests.interpreter import Ambiguous, Understood, Unsupported, interpret
from bot.chat.requests.utterance import Incomplete, Utterance
from bot.chat.scopes import shop_names
from bot.domain.masking import mask
from bot.domain.replies import Reply
from bot.ledger import batches, entries
from bot.ledger.turns import Turn

_CONFIRM_SECONDS = 300
_SETTLE_SECONDS = 86_400  # a text held for longer needs its number: a stray 评价 must not count it


def classify(call: Call, text: str, quoted: tuple[int, ...] = ()) -> Classification:
    """Reads a text with the shop's names. `quoted` are the reviews in the answer that it replies to."""
    return Classification(Utterance.of(text, shop_names(call), call.today, context_of(call, quoted)))


def answer_unless_review(call: Call, text: str, classified: Classification) -> bool:
    """Serves a request, or holds an unsure text. Returns False for a review, which the caller submits."""
    decision = classified.decision
    edits_a_review = call.origin.edited and entries.message_has_reviews(call.tx, call.chat.id, call.origin.message_id)
    if edits_a_review and not classified.is_plainly_a_request:
        decision = Decision.REVIEW  # a mere doubt must not delete it, with all that people did to it
    note_decision(call, mask(text) if decision is Decision.REQUEST else "")
    if decision is Decision.REQUEST:
        hint = call.voice.say("request.if_a_review")
        _serve(replace(call, note=hint) if classified.may_be_a_review else call, classified)
    elif decision is Decision.UNSURE:
        number, say = hold_text(call.tx, call.origin, text).number, call.voice.say
        choices = ((say(f"held.{answer}_button"), f"/held {number} {answer}") for answer in ("review", "request"))
        question = lines(say("held.question"), say("held.danger") if classified.names_a_danger else None)
        call.answer(Reply(question, buttons=buttons(*choices)))
    return decision is not Decision.REVIEW


def serve(call: Call, text: str) -> None:
    """Answers a text that its sender says is a request."""
    note_decision(call, text)
    _serve(call, classify(call, text))


def answer_one_word(call: Call, word: str, turn: Turn) -> bool:
    """Answers 确认, 取消, 换一个, 评价 or 提问, which refer to the turn before. Returns False for any other word."""
    pending = parse_command(turn.pending) if call.tx.now - turn.at < _CONFIRM_SECONDS else None
    if (draft := parse_command(turn.pending)) and draft.command is reply.COMMAND and reply.ANOTHER.fullmatch(word):
        run_command(call, draft)
    elif word in CONFIRM and pending and pending.command is not reply.COMMAND:
        run_command(call, pending)
    elif word in CONFIRM:
        call.answer(call.reply("command.confirm_whole"))
    elif word in CANCEL:
        call.answer(call.reply("request.cancelled" if turn.pending else "request.nothing_pending"))
    elif word in AS_REVIEW | AS_REQUEST:
        _overrule(call, word, turn)
    else:
        return False
    return True


def _overrule(call: Call, word: str, turn: Turn) -> None:
    """Settles a held text, or puts right the decision about the last message."""
    actor, is_review = call.actor, word in AS_REVIEW
    recent = (one for one in list_held(call.tx, actor) if call.tx.now - one.held_at < _SETTLE_SECONDS)
    own = [one for one in recent if (one.chat_id, one.person_id) == (actor.chat.id, actor.member.id)]
    was_held = any(one.message_id == turn.message_id for one in own)
    if is_review and turn.text:
        call.answer(held.count_as_review(call, turn.text, turn.message_id, turn.at))
    elif not (is_review or was_held or turn.text) and (text := take_back_text(call.tx, actor, turn.message_id)):
        serve(replace(call, note=call.voice.say("request.taken_back")), text)
    elif own:
        run_command(call, ParsedCommand(held.COMMAND, f"{own[0].number} {word}", slashed=True))
    else:
        call.answer(call.reply("request.nothing_to_overrule"))


def _serve(call: Call, classified: Classification) -> None:
    try:
        outcome = interpret(classified)
    except Incomplete as incomplete:
        values = {name: call.voice.quote(str(value)) for name, value in incomplete.values.items()}
        return call.answer(call.reply(incomplete.key, **values))
    if isinstance(outcome, Unsupported):
        return call.answer(_nearest(call, outcome))
    if isinstance(outcome, Ambiguous):
        return call.answer(_which_of(call, outcome))
    for key, words in (("request.left_out", outcome.left_out), ("request.ignored", outcome.ignored)):
        if words:
            names = call.voice.series([call.voice.quote(word) for word in words])
            call = replace(call, note=lines(call.voice.say(key, names=names), call.note))
    if (parsed := parse_command(str(outcome.request))) is None:
        return call.answer(call.reply("command.unknown"))
    if _must_confirm(call, parsed, outcome):
        return _ask_to_confirm(call, parsed)
    run_command(call, replace(parsed, from_plain_words=True))
    return None


def _must_confirm(call: Call, parsed: ParsedCommand, outcome: Understood) -> bool:
    """Whether to ask first. There is no need where the command would be refused, or undoes one review or change."""
    if parsed.command.name in ("safe", "unsafe") and not outcome.needs_confirmation:  # 4没问题 may mean something else
        return not {str(review.number) for review in open_doubts(call.tx, call.actor)}.issuperset(parsed.words)
    if not (outcome.needs_confirmation and call.actor.has(parsed.command.role)):
        return False
    try:
        parsed.command.parse(call, parsed.words)
    except NotUnderstood:
        return False
    if parsed.command.name == "undo":
        batch = batches.last_with_content(call.tx, call.actor)
        return batch is not None and not (batch.overtaken or (batch.is_text and batch.size == 1))
    return True


def _ask_to_confirm(call: Call, parsed: ParsedCommand) -> None:
    name, say = parsed.command.name, call.voice.say
    remember(call, pending=mask(str(parsed)))
    about = say("request.deletes" if name == "forget" else f"about.{name}")
    call.answer(call.reply("request.confirm", command=call.voice.command(name, *parsed.words), about=about))


def _which_of(call: Call, ambiguous: Ambiguous) -> Reply:
    voice = call.voice
    labels = {voice.command(request.command, *request.words): request for request in ambiguous.requests}
    choices = (
        voice.say("request.choice", command=label, about=voice.say(f"about.{request.command}"))
        for label, request in labels.items()
    )
    shortcuts = buttons(*((label, str(request)) for label, request in labels.items()))
    return Reply(lines(voice.say("request.which_of_two"), *choices), buttons=shortcuts)


def _nearest(call: Call, unsupported: Unsupported) -> Reply:
    say = call.voice.say
    examples = (say("request.example", example=say(f"example.{intent}")) for intent in unsupported.nearest)
    return Reply(lines(say("request.cannot" if unsupported.is_impossible else "request.unclear"), *examples))
