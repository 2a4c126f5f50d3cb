"""Finds the pretrained encoder that a model's adapter sits on."""

from contextlib import suppress
from pathlib import Path

from models.errors import ModelError

_SMALL_FILES = ["config.json", "vocab.txt"]
_WEIGHT_FILES = ["model.safetensors", "pytorch_model.bin"]


def locate_base(name: str, folder: Path | None = None) -> Path:
    """The base's folder: the one given, else the hub's copy, which is downloaded on first use."""
    if folder is None and not Path(name).is_dir():
        return _download(name)
    folder = folder or Path(name)
    if not _is_whole(folder):
        raise ModelError(
            f"{folder} is no base model: the folder in TINGKE_BASE_MODEL or --base needs "
            f"{', '.join(_SMALL_FILES)} and {' or '.join(_WEIGHT_FILES)}."
        )
    return folder


def _is_whole(folder: Path) -> bool:
    names = {path.name for path in folder.glob("*")}
    return names.issuperset(_SMALL_FILES) and not names.isdisjoint(_WEIGHT_FILES)


def _download(name: str) -> Path:
    from huggingface_hub import try_to_load_from_cache

    with suppress(ValueError):  # a name that the hub would refuse is reported below
        cached = try_to_load_from_cache(name, _SMALL_FILES[0])
        if isinstance(cached, str) and _is_whole(Path(cached).parent):
            return Path(cached).parent
    from huggingface_hub import snapshot_download  # slow to import, and needed only once

    try:
        for weights in _WEIGHT_FILES:
            folder = Path(snapshot_download(name, allow_patterns=[*_SMALL_FILES, weights]))
            if _is_whole(folder):
                return folder
    except Exception as error:  # the hub's client raises its own errors, its HTTP library's and the system's
        cause = type(error).__name__
    else:
        cause = "it lacks a BERT vocabulary or weights"
    raise ModelError(
        f"Could not download the base model {name} ({cause}). Set HF_ENDPOINT to a mirror of the "
        "model hub that you can reach, or TINGKE_BASE_MODEL to a folder that holds the model."
    )
