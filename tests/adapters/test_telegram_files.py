import asyncio

import pytest

from bot.adapters.contract import Unavailable
from bot.domain.unreadable import MAX_FILE_BYTES, Cause, Unreadable
from tests.rigs.telegram_session import telegram_session

FILE = {"file_id": "unknown", "file_unique_id": "unknown"}


@pytest.fixture
async def bot(monkeypatch):
    monkeypatch.setattr("bot.adapters.telegram.client.DOWNLOAD_PAUSES", (0, 0))
    async with telegram_session() as session:
        yield session


@pytest.fixture
def rig(bot):
    return bot.rig


async def test_a_file_is_fetched_only_when_asked_for(bot, rig):
    await rig.send_file("bob", "三月 评价.csv", b"a,b", caption="猕猴桃")
    [message] = await bot.rest()
    assert "getFile" not in dict(rig.api.requests)
    [file] = message.attachments
    assert (message.text, file.name, await file.download()) == ("猕猴桃", "三月 评价.csv", b"a,b")


@pytest.mark.parametrize("size_known", [True, False])
async def test_a_file_past_the_limit(bot, rig, size_known):
    rig.api.files["unknown"] = bytes(MAX_FILE_BYTES + 1)
    rig.post("bob", {"document": FILE | ({"file_size": MAX_FILE_BYTES + 1} if size_known else {})})
    with pytest.raises(Unreadable) as refusal:
        await (await bot.next()).attachments[0].download()
    assert refusal.value.cause is Cause.TOO_LARGE
    assert ("getFile" in dict(rig.api.requests)) != size_known


async def test_a_file_that_telegram_cannot_find(bot, rig):
    rig.post("bob", {"document": FILE})
    with pytest.raises(Unavailable):
        await (await bot.next()).attachments[0].download()


async def test_a_local_servers_files_are_read_from_its_own_folder_only(bot, rig, tmp_path):
    (tmp_path / rig.token).mkdir()
    (tmp_path / rig.token / "file_0.csv").write_bytes(b"reviews")
    (tmp_path / "ledger.db").write_bytes(b"private")
    rig.api.files["unknown"] = b"elsewhere"
    rig.post("bob", {"document": FILE})
    [file] = (await bot.next()).attachments

    rig.api.file_paths["unknown"] = f"{tmp_path}/{rig.token}/file_0.csv"
    assert await file.download() == b"reviews"
    for path in ("ledger.db", f"{rig.token}/../ledger.db", f"{rig.token}/gone.csv"):
        rig.api.file_paths["unknown"] = f"{tmp_path}/{path}"
        with pytest.raises(Unavailable):
            await file.download()


async def test_a_mention_in_an_albums_caption_covers_all_of_it(bot, rig):
    await rig.album("bob", [b"one", b"two"], caption="@tingke_bot 猕猴桃", in_group=True)
    await rig.album("bob", [b"lunch", b"dinner"], in_group=True)
    messages = await bot.rest()
    assert [message.meant_for_me for message in messages] == [True, True, False, False]
    assert [message.text for message in messages] == ["猕猴桃", "", "", ""]
    assert all(message.more_may_follow for message in messages)
    assert await messages[1].attachments[0].download() == b"two"


async def test_an_album_that_spans_two_polls(bot, rig):
    part = {"media_group_id": "9", "document": FILE}
    for content in (part | {"caption": "/review"}, part):
        rig.post("bob", content, in_group=True)
        assert (await bot.next()).meant_for_me


async def test_an_album_whose_caption_comes_last(bot, rig, monkeypatch):
    part, pause = {"media_group_id": "9", "document": FILE}, asyncio.sleep

    async def the_rest_arrives(seconds):
        if asyncio.current_task() is bot.listener:
            monkeypatch.undo()
            rig.post("bob", part | {"caption": "@tingke_bot"}, in_group=True)
        await pause(seconds)

    monkeypatch.setattr(asyncio, "sleep", the_rest_arrives)
    rig.post("bob", part, in_group=True)
    assert [message.meant_for_me for message in await bot.rest()] == [True, True]


async def test_an_albums_files_come_together_and_fail_alone(bot, rig):
    await rig.album("bob", [b"one", b"gone", b"three"])
    rig.api.files = {name: content for name, content in rig.api.files.items() if content != b"gone"}
    one, gone, three = (message.attachments[0] for message in await bot.rest())
    assert "getFile" not in dict(rig.api.requests)
    assert await one.download() == b"one"

    await rig.go_down()
    assert await three.download() == b"three"
    with pytest.raises(Unavailable, match="did not hand over"):
        await gone.download()


@pytest.mark.parametrize(
    ("status", "description"),
    [(400, "Bad Request: wrong file_id or the file is temporarily unavailable"), (504, "Gateway Timeout")],
)
async def test_a_download_outlasts_a_passing_fault(bot, rig, status, description):
    for _ in range(2):
        rig.api.refuse_next("getFile", status, description)
    await rig.send_file("bob", "a.csv", b"reviews")
    assert await (await bot.next()).attachments[0].download() == b"reviews"


async def test_a_download_ends_at_its_deadline(bot, rig, monkeypatch):
    monkeypatch.setattr("bot.adapters.telegram.client.TRANSFER_SECONDS", 0)
    await rig.send_file("bob", "a.csv", b"reviews")
    with pytest.raises(Unavailable, match="in time"):
        await (await bot.next()).attachments[0].download()
