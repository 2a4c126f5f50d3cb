"""A report as a long picture and as a PDF. content.py words it, and layout.typ lays it out."""

import json
import re
from datetime import date
from importlib.resources import files

from pylopdf_fonts_zh_cn import sans_path

from bot.actions.reporting import Report
from bot.chat.replies.findings import shares, unsafe
from bot.chat.replies.voice import Voice, drawable, lines
from bot.chat.report.content import Block, blocks_of, title_of
from bot.domain.messages import Document
from bot.domain.replies import Reply

_PIXELS_AN_INCH = 208  # which makes the page 1,080 pixels wide


def report_reply(voice: Voice, report: Report, today: date) -> Reply:
    blocks, title, findings = blocks_of(voice, report, today), title_of(voice, report, today), report.summary.findings
    name = re.sub(r"\W+", "-", " ".join(title)).strip("-")
    documents = (
        Document(f"{name}.png", render(blocks, paged=False), is_picture=True),
        Document(f"{name}.pdf", render(blocks, paged=True)),
    )
    heading = voice.say("report.sent", kind=title[0], scope=title[1], count=findings.tally.total)
    return Reply(lines(heading, shares(voice, findings.tally), unsafe(voice, findings)), documents)


def render(blocks: list[Block], *, paged: bool) -> bytes:
    """Lays out the blocks as a PDF or as one picture. They reach the template as data, so no text can be markup."""
    import typst  # 30 MB of code, which most bots seldom need

    compiler = typst.Compiler(
        files(__package__).joinpath("layout.typ").read_bytes(),
        font_paths=typst.Fonts(include_system_fonts=False, font_paths=[str(sans_path().parent)]),
        sys_inputs={"blocks": json.dumps(_for_the_font(blocks)), "paged": json.dumps(paged)},
    )
    rendered = compiler.compile(format="pdf") if paged else compiler.compile(format="png", ppi=_PIXELS_AN_INCH)
    assert isinstance(rendered, bytes)  # a list would be several pages, and the picture is one
    return rendered


def _for_the_font(data: object) -> object:
    match data:
        case str():
            return drawable(data)
        case list():
            return list(map(_for_the_font, data))
        case dict():
            return {key: _for_the_font(value) for key, value in data.items()}
    return data
