"""Captions that come in a message of their own, before or after the upload. WeChat can send no words with a file."""

from bot.actions.uploading import label_upload, upload_to_label
from bot.chat.commands.command import Call
from bot.chat.memory import remember
from bot.domain.masking import mask
from bot.domain.submissions import Caption
from bot.intake.captions import Target, read_lone_caption
from bot.ledger.turns import Turn

_WAITS_SECONDS = 600


def answer_lone_caption(call: Call, text: str) -> bool:
    """Labels the upload just sent, or keeps the caption for the next message. Returns False for any other text."""
    if (found := read_lone_caption(mask(text), call.voice.zone, today=call.today)) is None:
        return False
    caption, target = found
    batch = (
        None if target is Target.NEXT else upload_to_label(call.tx, call.actor, caption, is_named=target is Target.LAST)
    )
    if batch is None and target is Target.LAST:  # 这批是陈米 is then a review
        return False
    if batch and label_upload(call.tx, batch, caption):
        key = "caption.for_the_last"
    else:
        key = "caption.send_again" if batch else "caption.for_the_next"
        remember(call, pending=mask(text))
    call.answer(call.reply(key, labels=_labels(call, caption)))
    return True


def waiting_caption(call: Call, turn: Turn) -> Caption:
    """What the sender's message before said of this upload."""
    found = read_lone_caption(turn.pending, call.voice.zone, today=call.today)
    return found[0] if found and call.tx.now - turn.at < _WAITS_SECONDS else Caption()


def _labels(call: Call, caption: Caption) -> str:
    voice = call.voice
    named = [
        caption.competitor and voice.say("caption.competitor", name=voice.quote(caption.competitor)),
        *caption.all_facets.values(),
        voice.day(caption.written_at.date(), call.today) if caption.written_at else None,
    ]
    return " · ".join(filter(None, named))
