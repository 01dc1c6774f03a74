"""Facts of the Wikinews articles that no model trains on: `python -m benchmarks.news_facts DATA`.

`data/news-verdicts.tsv` has model-labelled verdicts on drawn facts, and `data/news-listed.tsv` the facts that
were listed for ten articles before any output was seen. A drawn fact without a verdict is printed with its
evidence, but not its confidence, so that it can be judged and added.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from hashlib import blake2b
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import typer

import relatum
from benchmarks.corpora import Data, print_heading, print_row
from benchmarks.measuring import calibration_error
from recipes.unlabelled_texts import judged_news
from relatum._core.options import DEFAULT_MODEL
from relatum._core.predicates import is_symmetric_predicate

_FOLDER = Path(__file__).parent / "data"
_DRAWN = 200
_MOST_WORDS = 500
"""Of an article. A few long interviews would otherwise supply most of the facts."""


class Drawn(NamedTuple):
    article: int
    document: relatum.Document
    fact: relatum.Fact

    @property
    def statement(self) -> str:
        ends = (self._name(self.fact.subject), self.fact.predicate, self._name(self.fact.object))
        return " | ".join((str(self.article), *ends, self.fact.status))

    @property
    def details(self) -> str:
        source = [] if self.fact.source is None else [f"source={self._name(self.fact.source)}"]
        return "; ".join([*(f"{each.role}={each.text}" for each in self.fact.qualifiers), *source])

    @property
    def key(self) -> str:
        """Names the fact without quoting the article."""
        return _hashed(f"{self.statement} | {self.details}")

    def _name(self, entity: int | None) -> str:
        return "-" if entity is None else self.document.entities[entity].name


def main(data: Data, model: str = DEFAULT_MODEL) -> None:
    nlp = relatum.load(model, threads=1)
    report([nlp(opening(text)) for text in judged_news(data)])


def opening(article: str) -> str:
    """Whole paragraphs."""
    paragraphs = article.splitlines()
    totals = accumulate(len(paragraph.split()) for paragraph in paragraphs)
    return "\n".join(each for each, total in zip(paragraphs, totals, strict=True) if total <= _MOST_WORDS)


def report(documents: Sequence[relatum.Document]) -> None:
    verdicts = {key: verdict for key, verdict, *_ in _rows("news-verdicts.tsv")}
    drawn = draw(documents)
    for each in drawn:
        if each.key not in verdicts:
            start, end = each.fact.evidence[0].sentence
            print(
                each.key,
                each.statement,
                each.details,
                " ".join(each.document.text[start:end].split()),
                sep="\t",
            )
    _print_verdicts([each for each in drawn if each.key in verdicts], verdicts)
    found = [is_found(documents[int(article)], *listed) for article, *listed in _rows("news-listed.tsv")]
    print_heading("Listed beforehand", "Facts", "Found")
    print_row(str(len(found)), sum(found) / len(found))


def draw(documents: Sequence[relatum.Document]) -> list[Drawn]:
    """The default facts with the least hashes, so that two models' samples share what the models agree on."""
    facts = [Drawn(number, each, fact) for number, each in enumerate(documents) for fact in each.main_facts()]
    return sorted(
        sorted(facts, key=lambda each: _hashed(each.statement))[:_DRAWN], key=lambda each: each.article
    )


def is_found(document: relatum.Document, subject: str, predicates: str, other: str, statuses: str) -> bool:
    """The ends are patterns for an entity's name. Any of the predicates will do, with any of the statuses."""

    def is_called(entity: int | None, pattern: str) -> bool:
        if entity is None or pattern == "-":
            return pattern == "-"
        names = (document.entities[entity].name, *document.entities[entity].aliases)
        return any(re.search(pattern, name) for name in names)

    return any(
        is_called(one, subject) and is_called(two, other)
        for fact in document.facts
        if fact.predicate in predicates.split() and fact.status in statuses.split()
        for one, two in [(fact.subject, fact.object), (fact.object, fact.subject)][
            : 1 + is_symmetric_predicate(fact.predicate)
        ]
    )


def _print_verdicts(drawn: Sequence[Drawn], verdicts: Mapping[str, str]) -> None:
    columns = ("Judged", "Right", "With right qualifiers and source too", "Calibration error")
    print_heading("Drawn", "Predicates", *columns)
    for origin in ("built-in", "open", "all"):
        judged = [
            (each.fact.confidence, verdicts[each.key])
            for each in drawn
            if origin in (each.fact.origin, "all")
        ]
        outcomes = [(confidence, verdict != "wrong") for confidence, verdict in judged]
        counts = sum(right for _, right in outcomes), sum(verdict == "right" for _, verdict in judged)
        shares = (count / max(len(judged), 1) for count in counts)
        print_row(origin, str(len(judged)), *shares, calibration_error(outcomes))


def _rows(name: str) -> Iterator[list[str]]:
    lines = (_FOLDER / name).read_text(encoding="utf-8").splitlines()
    return (line.split("\t") for line in lines if not line.startswith("#"))


def _hashed(text: str) -> str:
    return blake2b(text.encode(), digest_size=5).hexdigest()


if __name__ == "__main__":
    typer.run(main)
