"""Digests of all that shapes an answer. Caches are keyed by them, so that none outlives what filled it."""

import hashlib
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

ROOT = Path(__file__).parents[1]  # it holds the packages, in a checkout and in an install alike
_ANALYSER_LIBRARIES = ("emoji", "numpy", "onnxruntime", "OpenCC", "rjieba", "spacy-pkuseg", "tokenizers")
_GPU_LIBRARIES = ("torch", "transformers")


def digest(*parts: bytes | str) -> str:
    hashed = (hashlib.sha256(part.encode() if isinstance(part, str) else part).digest() for part in parts)
    return hashlib.sha256(b"".join(hashed)).hexdigest()


def analyser_code() -> str:
    """The source and word lists of the two packages that judge a review, and the libraries that they do it with."""
    files = _files("models/**/*.py", "lexicons/**/*.py", "lexicons/words/**/*")
    return digest(files, _releases(*_ANALYSER_LIBRARIES, *_GPU_LIBRARIES))


def compiler_code() -> str:
    """All that decides which graph a model compiles to."""
    return digest(_files("models/engines/*.py"), _releases("onnxruntime"))


def sample_of_base(base: Path) -> bytes:
    """Enough of the base to tell it from any other, without reading 400 MB at every start."""
    samples = []
    for path in sorted(base.glob("*")):
        if path.suffix in (".safetensors", ".bin") or path.name in ("config.json", "vocab.txt"):
            with path.open("rb") as file:
                for sixteenth in range(16):
                    file.seek(path.stat().st_size * sixteenth // 16)
                    samples.append(file.read(16_384))
    return b"".join(samples)


def _files(*patterns: str) -> str:
    return digest(*(path.read_bytes() for pattern in patterns for path in sorted(ROOT.glob(pattern)) if path.is_file()))


def _releases(*libraries: str) -> str:
    installed = {}
    for library in libraries:
        with suppress(PackageNotFoundError):
            installed[library] = version(library)
    return repr(installed)
