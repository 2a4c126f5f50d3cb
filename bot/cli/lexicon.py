"""`tingke lexicon`: builds the adaptive dictionary, and explains its scores."""

from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.table import Column, Table

from lexicons.errors import LexiconError
from models.card import DICTIONARY_FILE

app = typer.Typer(help="Build the sentiment dictionary, or see how it scores a sentence.", no_args_is_help=True)


@app.command()
def build(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Labelled reviews: CSV, xlsx or JSON Lines.")],
    words: Annotated[
        list[Path] | None, typer.Option(help="A word list, or a folder of them such as HowNet's. May be repeated.")
    ] = None,
    output: Annotated[Path, typer.Option("--output", "-o", help="Where to write it.")] = Path(DICTIONARY_FILE),
) -> None:
    """Build a dictionary from labelled reviews, tingke's word lists and your own."""
    from bot.intake.labelled.files import read_examples
    from bot.settings import Settings
    from lexicons.dictionary import Dictionary
    from lexicons.wordlists import WordLists, read_lists

    if output.resolve() in {path.resolve() for path in (*files, *(words or ()))}:
        raise LexiconError(f"{output} is one of the inputs. Give -o another path.")
    settings = Settings.load()
    lists = WordLists.shipped().merged(read_lists(words or ()))
    labelled = [(example.text, example.sentiment) for example in read_examples(files)]
    with Console(stderr=True).status("Counting words"):
        dictionary = Dictionary.build(labelled, lists, settings.segmenter, settings.pkuseg_model)
    dictionary.save(output)

    positive = sum(weight > 0 for weight in dictionary.weights.values())
    mined = len(dictionary.weights.keys() - lists.positive - lists.negative)
    typer.echo(
        f"Wrote {output}: {positive:,} positive and {len(dictionary.weights) - positive:,} negative words, "
        f"{mined:,} of them found in the {len(labelled):,} reviews.\n"
        f"To try it, put it in place of {DICTIONARY_FILE} in a copy of the model's folder, "
        "and compare the two with `tingke evaluate --model`."
    )


@app.command()
def explain(
    text: Annotated[str, typer.Argument(help="A review.")],
    dictionary: Annotated[Path | None, typer.Option(help="A dictionary other than the model's.")] = None,
) -> None:
    """Show a sentence's score, word by word."""
    from bot.settings import Settings
    from lexicons.dictionary import Dictionary, Scorer, choose
    from lexicons.labels import Sentiment

    settings = Settings.load()
    loaded = Dictionary.load(dictionary or settings.model / DICTIONARY_FILE)
    scorer = Scorer(loaded, settings.segmenter, settings.pkuseg_model)
    hits = scorer.explain(text)
    if hits:
        table = Table("word", *(Column(name, justify="right") for name in ("weight", "degree", "negation", "score")))
        for hit in hits:
            table.add_row(hit.word, f"{hit.weight:+.2f}", f"×{hit.degree}", f"×{hit.negation}", f"{hit.value:+.2f}")
        Console(markup=False).print(table)
    else:
        typer.echo("No word of the text is in the dictionary.")
    score = scorer.score(text)
    side = choose(score, Sentiment.POSITIVE, Sentiment.NEGATIVE)
    typer.echo(f"Total {score:+.2f}: {side or 'the dictionary abstains'}.")
