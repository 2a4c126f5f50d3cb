"""The docs keep in step with the code."""

import re
from pathlib import Path

import pytest
import typer

from bot.chat.commands.registry import COMMANDS
from bot.chat.replies.voice import Language, catalogue
from bot.cli.app import app
from bot.domain.shops import Role
from bot.settings import Settings, variable

ROOT = Path(__file__).parents[2]
REFERENCE = (ROOT / "docs" / "reference.md").read_text(encoding="utf-8")
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def test_every_setting_is_listed_with_its_default():
    listed = dict(re.findall(r"^\| `(TINGKE_\w+)` \|(.*?)\|", REFERENCE, re.MULTILINE))
    assert listed.keys() == set(map(variable, Settings.model_fields))
    for name, field in Settings.model_fields.items():
        if field.default and not (field.default_factory or isinstance(field.default, Path)):
            assert f"`{field.default}`".lower() in listed[variable(name)].lower()


def test_every_command_is_listed():
    assert set(re.findall(r"^\| `tingke (\w+)` \|", REFERENCE, re.MULTILINE)) == set(
        typer.main.get_command(app).commands
    )


def test_every_chat_command_is_listed_with_its_twin_and_who_may_use_it():
    who = {Role.MEMBER: "anyone", Role.GROUP_ADMIN: "group admin", Role.ADMIN: "admin"}
    expected = {(c.name, catalogue(Language.CHINESE)[f"word.{c.name}"], who[c.role]) for c in COMMANDS}
    assert set(re.findall(r"^\| `/(\w+)` \| (\S+) \| ([a-z ]+) \|", REFERENCE, re.MULTILINE)) == expected


def anchors(page):
    """What GitHub makes of the page's headings."""
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_links_to_files_and_headings_that_exist(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists()
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
