"""The optional installs, `gpu` and `train`, which bring torch."""

import shlex
import sys
from importlib.util import find_spec
from typing import Literal

from models.errors import ModelError

Extra = Literal["gpu", "train"]

_MODULES = ("torch", "transformers", "peft")


def has_torch() -> bool:
    """Whether torch and its companions are installed. It imports none of them."""
    return all(map(find_spec, _MODULES))


def install_command(extra: Extra) -> str:
    return f'{shlex.quote(sys.executable)} -m pip install "tingke[{extra}]"'


def require(extra: Extra, purpose: str) -> None:
    if not has_torch():
        raise ModelError(f"{purpose} needs torch, which a plain install leaves out. Run: {install_command(extra)}")
