"""What the benchmarks of speed share: their options, and the heading that names the machine."""

import argparse
import platform
import re
from pathlib import Path

from bot.intake.labelled.files import read_examples
from bot.settings import Settings
from models.loading import ModelSource, usable_cores
from models.results import refusal
from models.training.examples import Example


def start(usage: str | None, **defaults: int | float | str | list[int]) -> argparse.Namespace:
    """The options, with the file's reviews as `examples` and `texts`, and the model of the settings as `source`."""
    parser = argparse.ArgumentParser(description=usage, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("reviews", type=Path, help="labelled reviews, as `tingke evaluate` reads them")
    for name, default in defaults.items():
        kind, count = (int, "+") if isinstance(default, list) else (type(default), None)
        parser.add_argument(f"--{name}", type=kind, nargs=count, default=default, help="default: %(default)s")
    options = parser.parse_args()
    options.examples = _judgeable(options.reviews)
    options.texts = [example.text for example in options.examples]
    options.source = Settings.load().model_source()
    length = sum(map(len, options.texts)) / len(options.texts)
    print(f"{_processor()}, {threads(options.source)} cores; {len(options.texts)} reviews of {length:.0f} characters")
    return options


def threads(source: ModelSource) -> int:
    return source.threads or usable_cores()


def show(what: str, figure: str) -> None:
    print(f"{what:<64}{figure}", flush=True)


def _judgeable(path: Path) -> list[Example]:
    return [example for example in read_examples([path]) if not refusal(example.text)]


def _processor() -> str:
    listing = Path("/proc/cpuinfo")
    described = listing.read_text() if listing.exists() else ""
    name = re.search(r"model name\s*: (.+)", described)
    flags = sorted(set(re.findall(r"\b(avx2|avx512f|avx512_vnni|avx_vnni|amx_int8|asimddp)\b", described)))
    return f"{name[1] if name else platform.machine()} ({', '.join(flags) or 'features unknown'})"
