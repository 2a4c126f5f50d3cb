"""Redis, workers and the bot as real processes, each with its log in a file, and all stopped at the end."""

import json
import os
import secrets
import signal
import subprocess
import sys
import time
from contextlib import closing, suppress
from http.client import HTTPConnection
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families
from redis import Redis

from tests.needs import free_port, program

ROOT = Path(__file__).parents[2]
TINGKE = Path(sys.executable).with_name("tingke")
PATIENCE = 180  # seconds; only a test that is going to fail waits so long
_REPORTED_CHARACTERS = 4_000  # of each log


def until(condition, what="a condition"):
    """Returns the condition's first true value. It blocks: beside a rig, call it through asyncio.to_thread."""
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.1)
    return found


class Process(subprocess.Popen):
    def __init__(self, command, log_file, **options):
        self.log_file = log_file
        with log_file.open("ab") as log:
            super().__init__(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, **options)

    @property
    def log(self):
        return self.log_file.read_text(encoding="utf-8", errors="replace")

    def says(self, words):
        """Waits for them in the log."""
        until(lambda: words in self.log or self.poll() is not None, f"{words!r} in {self.log_file}")
        assert words in self.log, f"it ended with {self.returncode}:\n{self.log}"
        return self

    def stop(self, how=signal.SIGTERM):
        """Returns its exit status."""
        self.send_signal(how)
        return self.wait(PATIENCE)


class Deployment:
    """One machine's settings, and the processes started with them. No method waits for what it starts, but `redis`."""

    def __init__(self, folder, **settings):
        """`settings` are environment variables, such as a rig's `environment()`. One that is None is left out."""
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.home = folder, folder / "home"
        self.redis_port, self.redis_password = free_port(), secrets.token_hex(12)
        self.redis_url = f"redis://:{self.redis_password}@127.0.0.1:{self.redis_port}/0"
        self.settings = {
            "TINGKE_HOME": str(self.home),
            "TINGKE_REDIS_URL": self.redis_url,
            "TINGKE_MONITOR": f"127.0.0.1:{free_port()}",
        } | settings
        self.processes = []

    def __enter__(self):
        return self

    def __exit__(self, _, error, __):
        if error:
            error.add_note(self.report())
        for process in reversed(self.processes):
            process.stop(signal.SIGKILL)

    def environment(self, **changes):
        merged = {**os.environ, "PYTHONPATH": str(ROOT), **self.settings, **changes}
        return {name: str(value) for name, value in merged.items() if value is not None}

    def start(self, name, *command, **changes):
        log_file = self.folder / f"{len(self.processes)}-{name}.log"
        self.processes.append(Process(command, log_file, cwd=self.folder, env=self.environment(**changes)))
        return self.processes[-1]

    def redis(self):
        """Always on this deployment's port, so that it can come back after a kill."""
        options = ("--bind", "127.0.0.1", "--port", str(self.redis_port), "--save", "")
        server = self.start("redis", program("redis-server"), *options, "--requirepass", self.redis_password)
        return server.says("Ready to accept connections")

    def worker(self, *options, **changes):
        return self.start("worker", TINGKE, "worker", *options, **changes)

    def stand_in(self, seconds=0.0, *, model="stand-in", **changes):
        """A real Celery worker whose model only waits so long for each review."""
        command = (sys.executable, "-m", "tests.processes.stand_in", str(seconds), model)
        return self.start("stand-in", *command, **changes)

    def serve(self, **changes):
        return self.start("serve", TINGKE, "serve", **changes)

    def tingke(self, *arguments, **changes):
        """Runs a command to its end."""
        where = {"cwd": self.folder, "env": self.environment(**changes), "stdin": subprocess.DEVNULL}
        return subprocess.run([TINGKE, *arguments], capture_output=True, encoding="utf-8", timeout=PATIENCE, **where)

    def redis_client(self):
        return Redis.from_url(self.redis_url, socket_timeout=PATIENCE)

    def in_redis(self):
        """Every key with all that it holds, as bytes."""
        with self.redis_client() as client:
            client.config_set("rdbcompression", "no")
            return {key: client.dump(key) or b"" for key in client.scan_iter()}

    def health(self):
        """The bot's /healthz, or nothing while it does not listen."""
        return json.loads(self._page("healthz") or "{}")

    def metric(self, name, **labels):
        """The sum of the samples that have those labels."""
        samples = (one for family in text_string_to_metric_families(self._page("metrics")) for one in family.samples)
        return sum(one.value for one in samples if one.name == name and labels.items() <= one.labels.items())

    def logs(self):
        return "\n".join(process.log for process in self.processes)

    def report(self):
        """Each process's state and the end of its log, for a test that has failed."""
        return "\n".join(
            f"--- {process.log_file.name}, exit status {process.poll()}\n{process.log[-_REPORTED_CHARACTERS:]}"
            for process in self.processes
        )

    def _page(self, name):
        with suppress(OSError), closing(HTTPConnection(self.settings["TINGKE_MONITOR"], timeout=PATIENCE)) as bot:
            bot.request("GET", f"/{name}")
            return bot.getresponse().read().decode()
        return ""
