"""`tingke fetch`."""

import shutil
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.logs import set_up_logging
from bot.errors import OperatorError

if TYPE_CHECKING:
    from bot.settings import Settings


def fetch(
    folder: Annotated[
        Path | None, typer.Argument(help="A new folder, for a copy to carry to an offline machine.")
    ] = None,
) -> None:
    """Download and compile the models now, so that no start has to."""
    from bot.cli.assembly import analyser
    from bot.settings import Settings, variable

    settings = Settings.load()
    set_up_logging("warning", stamped=False)
    if folder and folder.exists():
        raise OperatorError(f"{folder} exists. Name a new folder.")
    typer.echo(f"{analyser(settings).name} is ready on this machine.", err=True)
    if folder:
        parts = _parts(settings)
        _copy(parts, folder)
        typer.echo(f"Carry {folder} to the other machine, and set these there, with the path that it gets:", err=True)
        for name in parts:
            typer.echo(f"{variable(name)}={folder.resolve() / name}")
        typer.echo(f"{variable('segmenter')}={settings.segmenter}")


def _parts(settings: "Settings") -> dict[str, list[Path]]:
    """The files that the package lacks, by the setting that finds them. A compiled model suits one processor only."""
    from lexicons.segmenting import SegmenterName
    from models.base import locate_base
    from models.card import SHIPPED, Card

    folders = {"base_model": locate_base(Card.load(settings.model).shape.base, settings.base_model)}
    if settings.model != SHIPPED:
        folders["model"] = settings.model
    if settings.segmenter is SegmenterName.PKUSEG:
        from spacy_pkuseg.config import config

        folders["pkuseg_model"] = Path(config.modelDir)  # where it has just been loaded from
    return {name: [path for path in folder.iterdir() if path.is_file()] for name, folder in folders.items()}


def _copy(parts: dict[str, list[Path]], folder: Path) -> None:
    is_ours = False
    try:
        folder.mkdir(parents=True)
        is_ours = True
        for name, files in parts.items():
            (folder / name).mkdir()
            for file in files:
                shutil.copyfile(file, folder / name / file.name)  # what a link points to, readable by others
    except OSError as error:
        if is_ours:
            shutil.rmtree(folder)
        raise OperatorError(f"Cannot write {folder}: {error.strerror}.") from None
