"""`tingke train`: makes a model from labelled files."""

from pathlib import Path
from typing import Annotated, Any

import typer

from models import extras
from models.card import DEFAULT_BASE, SHIPPED, Shape
from models.errors import ModelError
from models.training.recipe import GENTLE_RATE, Recipe

_SHAPE, _RECIPE = Shape(), Recipe()


def _preparing(help: str, *names: str, metavar: str | None = None) -> Any:
    return typer.Option(*names, help=help, metavar=metavar, rich_help_panel="Preparing the reviews")


def _shaping(help: str, default: int, least: int = 1) -> Any:
    return typer.Option(
        help=help, min=least, show_default=str(default), rich_help_panel="The network (not with --from)"
    )


def _learning(help: str, least: float, most: float | None = None, shown: str | bool = True) -> Any:
    return typer.Option(help=help, min=least, max=most, show_default=shown, rich_help_panel="Learning")


def train(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Labelled reviews: CSV, xlsx or JSON Lines.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FOLDER", help="Where the model goes.")],
    dev: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Reviews to calibrate on.", show_default="a tenth of the files")
    ] = None,
    start: Annotated[
        str | None, typer.Option("--from", metavar="shipped|FOLDER", help="Go on from a trained model.")
    ] = None,
    base: Annotated[
        str | None, typer.Option(metavar="NAME|FOLDER", help="A Chinese BERT to start from.", show_default=DEFAULT_BASE)
    ] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the model in the folder.")] = False,
    drop_defaults: Annotated[bool, _preparing("Leave out the platforms' default reviews.", "--drop-defaults")] = False,
    compress: Annotated[bool, _preparing("Cut mechanical repeats down to two.", "--compress")] = False,
    deduplicate: Annotated[bool, _preparing("Keep the first of equal texts.", "--deduplicate")] = False,
    back_translate: Annotated[
        tuple[str, str] | None, _preparing("Add paraphrases, by two translation models.", metavar="OUT BACK")
    ] = None,
    balance: Annotated[bool, _preparing("Make every class as large as the largest.", "--balance")] = False,
    blocks: Annotated[int | None, _shaping("How many of the base's lowest blocks to keep.", _SHAPE.blocks)] = None,
    adapted: Annotated[int | None, _shaping("How many of those learn, from the top.", _SHAPE.adapted)] = None,
    rank: Annotated[int | None, _shaping("The adapter's rank.", _SHAPE.rank)] = None,
    state_size: Annotated[int | None, _shaping("The S-LSTM's hidden size.", _SHAPE.state_size)] = None,
    steps: Annotated[int | None, _shaping("The S-LSTM's steps.", _SHAPE.steps, least=2)] = None,
    epochs: Annotated[int, _learning("Passes over the reviews.", 1)] = _RECIPE.epochs,
    batch_size: Annotated[int, _learning("Reviews in a step.", 1)] = _RECIPE.batch_size,
    learning_rate: Annotated[
        float | None, _learning("The peak rate.", 1e-8, shown=f"{_RECIPE.learning_rate}, or {GENTLE_RATE} with --from")
    ] = None,
    gamma: Annotated[float, _learning("The focal loss's exponent; 0 is cross-entropy.", 0)] = _RECIPE.gamma,
    dropout: Annotated[
        float, _learning("The share of tokens and units hidden at each step.", 0, 0.5)
    ] = _RECIPE.dropout,
    max_tokens: Annotated[
        int, _learning("A longer review is learned from its two ends.", 16, 500)
    ] = _RECIPE.max_tokens,
    seed: Annotated[int, _learning("The same seed gives the same model.", 0, 2**31)] = _RECIPE.seed,
) -> None:
    """Make a model from labelled reviews. If it is stopped, the same command goes on from where it was."""
    extras.require("train", "Training")
    from bot.intake.boilerplate import is_default_text
    from bot.intake.labelled.files import read_examples
    from bot.settings import Settings
    from models.training.display import display
    from models.training.job import Job
    from models.training.preparation import Preparation
    from models.training.run import run

    source = Settings.load().model_source()
    shape = {"blocks": blocks, "adapted": adapted, "rank": rank, "state_size": state_size, "steps": steps}
    job = Job(
        read_examples(files),
        output,
        read_examples([dev]) if dev else None,
        _starting_point(start, {"base": base and _base_name(base, source.base_folder), **shape}),
        Recipe(
            epochs,
            batch_size,
            learning_rate or (GENTLE_RATE if start else _RECIPE.learning_rate),
            gamma,
            max_tokens,
            seed,
            dropout,
        ),
        Preparation(is_default_text if drop_defaults else None, compress, deduplicate, back_translate, balance),
        overwrite,
    )
    with display() as watcher:
        card = run(job, source, watcher)
    if not card.tags_opinions:
        typer.echo("The files label no opinions, so the part-of-speech rules will find them.")
    typer.echo(f"The model is ready. Serve it with TINGKE_MODEL={output.resolve()}")


def _starting_point(start: str | None, options: dict[str, str | int | None]) -> Shape | Path:
    given = {name: value for name, value in options.items() if value is not None}
    if not start:
        return Shape.model_validate(given)
    if given:
        raise ModelError(f"--from keeps that model's base and shape: leave out --{min(given).replace('_', '-')}.")
    return SHIPPED if start == "shipped" else Path(start)


def _base_name(base: str, base_folder: Path | None) -> str:
    """Returns the base's name. A folder gets its full path, so that the model finds it from anywhere."""
    if base_folder and base_folder.resolve() != Path(base).resolve():
        raise ModelError("TINGKE_BASE_MODEL would put another base under the model than --base. Give one of the two.")
    return str(Path(base).resolve()) if Path(base).is_dir() else base
