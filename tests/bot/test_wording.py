import re
from pathlib import Path
from string import Formatter

import pytest

import bot
from bot.chat.commands.registry import COMMANDS
from bot.chat.replies.unreadable import explain
from bot.chat.replies.voice import Language, Voice, catalogue
from bot.domain.messages import Abilities
from bot.domain.quota import split_text
from bot.domain.unreadable import Cause
from tests.harness import SHANGHAI

CHINESE, ENGLISH = catalogue(Language.CHINESE), catalogue(Language.ENGLISH)


def values_in(text):
    return {re.match(r"\w+", name)[0] for _, name, _, _ in Formatter().parse(text) if name} - {"c"}


def test_both_languages_say_the_same_things():
    assert {key: values_in(text) for key, text in CHINESE.items()} == {
        key: values_in(text) for key, text in ENGLISH.items()
    }


def test_every_text_that_the_code_names_exists():
    sections = "|".join({key.partition(".")[0] for key in CHINESE})
    source = "".join(path.read_text(encoding="utf-8") for path in Path(bot.__file__).parent.rglob("*.py"))
    named = set(re.findall(rf'"((?:{sections})\.[a-z_]+)"', source))
    assert len(named) > 100
    assert named <= CHINESE.keys()


def test_every_command_is_worded():
    assert {f"{part}.{command.name}" for command in COMMANDS for part in ("word", "about", "usage")} <= CHINESE.keys()


@pytest.mark.parametrize("language", Language)
def test_every_refusal_of_a_file_has_words_of_its_own(language):
    assert len({explain(Voice(language, SHANGHAI), cause, ("7", "01/02/2025")) for cause in Cause}) == len(Cause)


@pytest.mark.parametrize("abilities", [Abilities(2000), Abilities(200, "utf-16-le")])
def test_a_long_reply_is_split_within_the_limit_and_loses_nothing(abilities):
    text = rest = "\n".join(["😀烂" * 20] * 40) + "好" * 900
    pieces = []
    while rest:
        piece, rest = split_text(rest, abilities.text_limit, abilities.text_encoding)
        pieces.append(piece)
    assert max(len(piece.encode(abilities.text_encoding)) for piece in pieces) <= abilities.text_limit
    assert "".join(pieces).replace("\n", "") == text.replace("\n", "")
    assert pieces[0].endswith("烂")
