"""Makes `nlp.add_pipe("relatum")` work.

spaCy imports this module through an entry point in every process that makes a pipeline, whether or not it
uses relatum. So the component itself is imported only when it is asked for.
"""

from collections.abc import Callable

from spacy.language import Language
from spacy.tokens import Doc, Span

from relatum._core.options import DEFAULT_MODEL, Options

_EXTENSIONS = ("relatum_resolved", "relatum_entities", "relatum_relations")
CLUSTER_PREFIX = "coref_clusters_"


def _clusters(doc: Doc) -> list[list[Span]]:
    """By the spans' ids, since `Doc.from_docs` joins the groups of different documents that share a key."""
    clusters: dict[int, list[Span]] = {}
    for key, group in doc.spans.items():
        for span in group if key.startswith(CLUSTER_PREFIX) else ():
            clusters.setdefault(span.id, []).append(span)
    return sorted(clusters.values(), key=lambda cluster: cluster[0].start)


# Set on import, so that a process that only reads a DocBin has them too.
for _extension in _EXTENSIONS:
    Doc.set_extension(_extension, default=None, force=True)
Doc.set_extension("relatum_clusters", getter=_clusters, force=True)


@Language.factory(
    "relatum",
    assigns=["doc.spans", *(f"doc._.{extension}" for extension in _EXTENSIONS)],
    default_config={
        "model": DEFAULT_MODEL,
        "scheme": Options.scheme,
        "pronouns": Options.pronouns,
        "relations": Options.relations,
        "predicates": None,
        "min_confidence": Options.min_confidence,
        "threads": Options.threads,
        "max_characters": Options.max_characters,
        "any_language": Options.any_language,
        "device": Options.device,
        "base": Options.base,
    },
)
def make_component(
    nlp: Language,
    name: str,
    model: str,
    scheme: str | None,
    pronouns: str,
    relations: str,
    predicates: str | list[str] | dict[str, object] | None,
    min_confidence: float | None,
    threads: int | None,
    max_characters: int,
    any_language: bool,
    device: str,
    base: str | None,
) -> Callable[[Doc], Doc]:
    from relatum._integrations.spacy_component import Component
    from relatum._io.predicates import read_predicates

    options = Options(
        scheme=scheme,
        pronouns=pronouns,
        relations=relations,
        predicates=read_predicates(predicates),
        min_confidence=min_confidence,
        threads=threads,
        max_characters=max_characters,
        any_language=any_language,
        device=device,
        base=base,
    )
    return Component(model, options)
