"""A real worker with no model: `python -m tests.processes.stand_in SECONDS_A_REVIEW MODEL_NAME`."""

import os
import signal
import sys
import time
from dataclasses import dataclass
from pathlib import Path

from bot.cli.logs import set_up_logging
from lexicons.labels import Sentiment
from models.errors import DeviceLost
from models.page import BadPicture, PictureFault
from models.results import Analysis, Decider
from models.runtime import Runtime
from workers.worker import work

# What a review must hold for the model to raise an error, to kill its process, or to wait for the file GO.
RAISES, KILLS, WAITS = "模型报错", "进程崩溃", "等待放行"
LOSES_CARD = "显卡掉线"  # until the file CARD_MENDED is there
CARD_MENDED = "card-mended"
WAITING, GO = "waiting", "go"  # files in the worker's folder; it writes the first


@dataclass(frozen=True)
class Waiting:
    seconds: float = 0.0
    name: str = "stand-in"
    runtime: Runtime = Runtime("no device", "no precision")  # noqa: RUF009, since it is frozen

    @property
    def fingerprint(self):
        return self.name

    def analyse(self, texts):
        for text in texts:
            if RAISES in text:
                raise ValueError(text)
            if KILLS in text:
                os.kill(os.getpid(), signal.SIGKILL)
            if LOSES_CARD in text and not Path(CARD_MENDED).exists():
                raise DeviceLost("The GPU has failed.")
            while WAITS in text and not Path(GO).exists():
                Path(WAITING).touch()
                time.sleep(0.05)
        time.sleep(self.seconds * len(texts))
        shares = {sentiment: float(sentiment is Sentiment.POSITIVE) for sentiment in Sentiment}
        return [Analysis(Sentiment.POSITIVE, shares, Decider.BERT, self.name, ()) for _ in texts]


class Blind:
    def read(self, content):
        raise BadPicture(next(iter(PictureFault)))


if __name__ == "__main__":
    set_up_logging(os.environ.get("TINGKE_LOG_LEVEL", "info"), stamped=True)
    sys.exit(work(os.environ["TINGKE_REDIS_URL"], Waiting(float(sys.argv[1]), sys.argv[2]), Blind()))
