"""`relatum.load`."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from relatum._core.options import DEFAULT_MODEL, Options
from relatum._pipeline.pipeline import Pipeline


def load(
    model: str | os.PathLike[str] = DEFAULT_MODEL,
    *,
    scheme: str | None = None,
    pronouns: str = Options.pronouns,
    descriptions: str = Options.descriptions,
    relations: str = Options.relations,
    min_confidence: float | None = None,
    min_fact_confidence: float | None = None,
    min_pronoun_confidence: float | None = None,
    explain: bool = False,
    without: Iterable[str] = (),
    buffer_size: int | None = None,
    beam: int | None = None,
    predicates: str | os.PathLike[str] | Iterable[str] | Mapping[str, object] | None = None,
    known: str | os.PathLike[str] | Iterable[Mapping[str, object]] = (),
    threads: int | None = None,
    device: str = Options.device,
    base: str | os.PathLike[str] | None = None,
    max_characters: int = Options.max_characters,
    any_language: bool = False,
) -> Pipeline:
    """Load a model. Nothing is downloaded, except once the base encoder of "large".

    Args:
        model: "en", the quicker and less accurate "fast", the slower and more accurate "large", which needs
            the extra of that name, or a model folder.
        scheme: Whose conventions decide what a mention is: "gum", "ontonotes" or "litbank".
            By default "gum", or for a model from `relatum train` its corpus's.
        pronouns: The pronoun resolver: "fhmm", or one of the others in docs/pronouns.md.
        descriptions: Who resolves descriptions: the hybrid model's "mixture", or "fhmm" with the pronouns.
        relations: The relation model: "medlda", or "none" to skip facts and relations.
        min_confidence: Leave out facts, and do not replace pronouns, below this probability.
            By default the model's own two thresholds apply. With 0, every pronoun that can be is replaced.
        min_fact_confidence: The same for facts and relations alone. It goes before `min_confidence`.
        min_pronoun_confidence: Likewise for pronouns.
        explain: Fill `Document.explanations`.
        without: Parts of "fhmm" to switch off, such as "centering" or "encoder".
        buffer_size: How many entities a factorial HMM keeps in mind, at most 1000.
        beam: How many hypotheses a search keeps, at most 256. By default each search has its own width.
        predicates: Find facts of these predicates only, at most 500: a TOML file, names with commas, a
            list of names, or a mapping shaped like the file. A name that is not built in is matched
            by its words, and by its description and examples if it has any.
        known: Your own entities: a CSV or TSV file, or mappings, with key, name, and optionally aliases
            and type.
        threads: The encoder's threads. By default, one per core up to four.
        device: Where "large" runs: "cpu", "cuda", "cuda:1" or "mps".
        base: A folder with the base encoder of "large", in place of the download.
        max_characters: Refuse a longer text.
        any_language: Read a text even if it is clearly not English.

    Raises:
        InputError: The predicates or the known entities cannot be read.
        ModelError: The model is missing or damaged.
        OptionError: An option's value is not allowed.
    """
    # Not at the top: through the entry point, every process that uses spaCy imports this package.
    from relatum._io.known import read_known
    from relatum._io.predicates import read_predicates
    from relatum._model.folder import read_model
    from relatum._pipeline.engine import Engine

    options = Options(
        scheme=scheme,
        pronouns=pronouns,
        descriptions=descriptions,
        relations=relations,
        min_confidence=min_confidence,
        min_fact_confidence=min_fact_confidence,
        min_pronoun_confidence=min_pronoun_confidence,
        explain=explain,
        without=(without,) if isinstance(without, str) else tuple(without),
        buffer_size=buffer_size,
        beam=beam,
        predicates=read_predicates(predicates),
        known=read_known(known),
        threads=threads,
        device=device,
        base=None if base is None else os.fspath(base),
        max_characters=max_characters,
        any_language=any_language,
    )
    return Pipeline(Engine(read_model(model if isinstance(model, str) else Path(model)), options))
