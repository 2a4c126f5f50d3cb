"""WeChat as the bot meets it through Wechaty: a real gateway on Node, with a scripted puppet."""

import asyncio
import base64
import ipaddress
import json
import os
import signal
import subprocess
import tempfile
import time
import uuid
from collections import defaultdict
from datetime import UTC, datetime, timedelta
from pathlib import Path
from xml.sax.saxutils import escape

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from filelock import FileLock

from bot.adapters.wechaty import WechatyAdapter
from tests.needs import free_port, program
from tests.rigs.rig import Seen

FOLDER = Path(__file__).with_name("wechaty-gateway")
TOKEN = "rig-7c1e9b52d04f4a68b3e5"
ROOM = "2024@chatroom"
NAMES = {"bot": "评论助手 (测试)", "alice": "王老板", "bob": "小李", "carol": "阿芳"}
FILE, VOICE, RECORD, STICKER, PICTURE, TEXT, RECALL, LINK, VIDEO = 1, 2, 4, 5, 6, 7, 13, 14, 15


def node_modules():
    modules = FOLDER / "node_modules"
    with FileLock(Path(tempfile.gettempdir()) / "tingke-test-gateway.lock"):
        installed = modules / ".package-lock.json"  # npm writes it last
        if not installed.exists() or installed.stat().st_mtime < (FOLDER / "package-lock.json").stat().st_mtime:
            subprocess.run([program("npm"), "ci", "--ignore-scripts", "--no-audit"], cwd=FOLDER, check=True)
    return modules


def make_certificate(folder, address="127.0.0.1"):
    """Returns the paths of a new self-signed certificate and of its key."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=gateway")
    now = datetime.now(UTC)
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), x509.random_serial_number())
        .not_valid_before(now - timedelta(days=1))
        .not_valid_after(now + timedelta(days=1))
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address(address))]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    paths = Path(folder, "gateway.crt"), Path(folder, "gateway.key")
    paths[0].write_bytes(certificate.public_bytes(pem))
    paths[1].write_bytes(key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()))
    return paths


def record_info(lines):
    """Lines are (speaker, said) or (speaker, said, time shown); `said` is text, None for a picture, or more lines."""
    items = []
    for speaker, said, *shown in lines:
        if isinstance(said, str):
            kind, body = 1, f"<datadesc>{escape(said)}</datadesc>"
        elif said is None:
            kind, body = 2, "<datadesc>[图片]</datadesc>"
        else:
            kind, body = 17, f"<datadesc>预览</datadesc><recordxml>{record_info(said)}</recordxml>"
        source = f"<sourcename>{escape(speaker)}</sourcename><sourcetime>{''.join(shown)}</sourcetime>"
        items.append(f'<dataitem datatype="{kind}">{source}{body}</dataitem>')
    return f'<recordinfo><datalist count="{len(items)}">{"".join(items)}</datalist></recordinfo>'


def record_xml(held):
    return f"<msg><appmsg><title>群聊的聊天记录</title><type>19</type><recorditem>{held}</recorditem></appmsg></msg>"


def quoting(name, quoted, reply):
    return f"「{name}：{quoted}」\n- - - - - - - - - - - - - - -\n{reply}"


class WechatyRig:
    tells_group_owner = True
    lag = 0.15  # the gateway reports a sent message by another way than it confirms it

    def __init__(self, *, tls=True):
        self.tls = tls
        self.port = free_port()
        self.endpoint = f"127.0.0.1:{self.port}"
        self.certificate = self._key = self._process = None
        self._sent = defaultdict(asyncio.Queue)
        self._one_order = asyncio.Lock()

    async def __aenter__(self):
        self._node = program("node")
        await asyncio.to_thread(node_modules)
        self._folder = tempfile.TemporaryDirectory()
        if self.tls:
            self.certificate, self._key = make_certificate(self._folder.name)
        try:
            await self.come_back()
        except BaseException:
            await self.__aexit__()
            raise
        return self

    async def __aexit__(self, *_):
        await self.go_down()
        self._folder.cleanup()

    def adapter(self, **changes):
        settings = {"endpoint": self.endpoint, "token": TOKEN, "tls": self.tls, "ca": self.certificate}
        return WechatyAdapter(**settings | changes)

    def environment(self):
        security = {"TINGKE_WECHATY_CA": str(self.certificate)} if self.tls else {"TINGKE_WECHATY_TLS": "false"}
        return {"TINGKE_WECHATY_ENDPOINT": self.endpoint, "TINGKE_WECHATY_TOKEN": TOKEN, **security}

    async def listening(self):
        await self._until("listening")

    async def attached(self):
        """Returns once the bot has the event stream and has started the puppet, logged in or not."""
        await self._until("attached")

    async def vacant(self):
        """Returns once the gateway has seen its listener leave, and would take another."""
        await self._until("vacant")

    # What people do. All of these take the options of `deliver`.

    async def say(self, person, text, *, in_group=False, mention=False, quote=None, **options):
        """`quote` is (person, what the quote shows): their words, "图片", a file's name or a record's title."""
        if mention:
            text = f"@{NAMES['bot']}\u2005{text}"
            options["mentions"] = ["bot", *options.get("mentions", ())]
        if quote:
            text = quoting(NAMES[quote[0]], quote[1], text)
        await self.deliver(person, TEXT, text, in_group=in_group, **options)

    async def send_file(self, person, name, content, **options):
        """With None for content, the download hangs."""
        await self.deliver(person, FILE, file_name=name, content=content, **options)

    async def send_picture(self, person, content, **options):
        await self.deliver(person, PICTURE, content=content, **options)

    async def send_record(self, person, lines, **options):
        """`lines` as `record_info` takes them; None for a record that the puppet cannot deliver."""
        xml = "该类型暂不支持，请在手机上查看" if lines is None else record_xml(f"<![CDATA[{record_info(lines)}]]>")
        await self.deliver(person, RECORD, xml, **options)

    async def deliver(
        self, person, kind, text="", *, in_group=False, mentions=(), file_name="", content=None, id=None, timestamp=None
    ):
        """Give an `id` and a `timestamp`, in seconds or milliseconds, to replay history."""
        await self._order(
            "message",
            id=id or uuid.uuid4().hex,
            type=kind,
            text=text,
            talkerId=person,
            filename=file_name,
            content=None if content is None else base64.b64encode(content).decode(),
            mentionIdList=list(mentions),
            timestamp=int(time.time()) if timestamp is None else timestamp,
            **({"roomId": ROOM} if in_group else {"listenerId": "bot"}),
        )

    async def recall(self, person, message_id, **options):
        """Takes back the message that was sent with this `id`."""
        await self.deliver(person, RECALL, message_id, **options)

    async def leave(self, person):
        await self.set_room(members=[member for member in NAMES if member != person])
        await self._order("leave", roomId=ROOM, removeeIdList=[person], removerId=person)

    async def seen(self, chat, timeout=30):
        return await asyncio.wait_for(self._sent[ROOM if chat == "group" else chat].get(), timeout)

    async def set_contact(self, person, name, *, alias=None, official=False):
        await self._order("contact", id=person, name=name, alias=alias, type=2 if official else 1)

    async def set_room(self, *, owner="alice", admins=(), members=tuple(NAMES)):
        await self._order("room", id=ROOM, ownerId=owner, adminIdList=list(admins), memberIdList=list(members))

    # What happens to the account and the gateway.

    async def show_login_code(self, code, status=2):
        await self._order("scan", code=code, status=status)

    async def login(self, account="bot"):
        await self._order("login", account=account)

    async def logout(self):
        await self._order("logout")

    async def error(self, *, fatal=False):
        """After a fatal one the puppet answers no ding, until it is mended: starting a started puppet does nothing."""
        await self._order("error", fatal=fatal)

    async def mend(self):
        await self._order("mend")

    async def fail(self, method, times=1):
        """Fails the next calls of "messagePayload", "contactPayload", "messageFile", "messageImage" or "send".

        With "confirm" it sends a text, and never says so.
        """
        await self._order("fail", method=method, times=times)

    async def cut(self):
        """Drops every connection. The puppet keeps its login and its messages."""
        await self._order("cut")

    def freeze(self):
        self._process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self._process.send_signal(signal.SIGCONT)

    async def go_down(self):
        process, self._process = self._process, None
        if process:
            if process.returncode is None:
                process.kill()
            process.stdin.close()
            await asyncio.gather(process.wait(), self._reader)

    async def come_back(self):
        self._process = await asyncio.create_subprocess_exec(
            self._node,
            "--no-deprecation",
            FOLDER / "gateway.mjs",
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={"PATH": os.environ["PATH"], "TMPDIR": self._folder.name, "WECHATY_LOG": "silent"},
            limit=64 * 1024 * 1024,
        )
        self._answers = asyncio.Queue()
        self._reader = asyncio.create_task(self._read(self._process.stdout))
        await self._populate()
        pair = {"certificate": self.certificate.read_text(), "key": self._key.read_text()} if self.tls else {}
        await self._order("serve", port=self.port, token=TOKEN, account="bot", **pair)
        await self.login()

    async def reset(self):
        """Lets tests share a gateway: waits for its listener to leave, and puts back all that a test can change."""
        await self.vacant()
        await self.mend()
        await self._populate()
        await self.login()
        self._sent.clear()

    async def _populate(self):
        for person, name in NAMES.items():
            await self.set_contact(person, name)
        await self.set_room()

    async def _read(self, output):
        async for line in output:
            match json.loads(line[3:]) if line.startswith(b"@@ ") and line.endswith(b"\n") else None:
                case {"sent": {"to": chat, "text": text}}:
                    self._sent[chat].put_nowait(Seen(text))
                case {"sent": {"to": chat, "name": name, "content": content}}:
                    self._sent[chat].put_nowait(Seen(file_name=name, content=base64.b64decode(content)))
                case {"answer": answer}:
                    self._answers.put_nowait(answer)
        self._answers.put_nowait(ConnectionError("the test gateway has ended"))

    async def _order(self, order, **details):
        if self._process is None:  # as on WeChat, what is said while the gateway is down never reaches the bot
            return None
        async with self._one_order, asyncio.timeout(120):
            self._process.stdin.write(json.dumps({"order": order, **details}).encode() + b"\n")
            answer = await self._answers.get()
        if isinstance(answer, Exception):
            raise answer
        return answer

    async def _until(self, question):
        async with asyncio.timeout(120):
            while not await self._order(question):
                await asyncio.sleep(0.01)
