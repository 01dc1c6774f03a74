"""Makes `nlp.add_pipe("relatum")` work.

spaCy imports this module through an entry point in every process that makes a pipeline, whether or not it
uses relatum. So the component itself is imported only when it is asked for.
"""

from collections.abc import Callable
from inspect import Parameter, Signature, signature
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc, Span

from relatum._model.loading import load

_EXTENSIONS = ("relatum_resolved", "relatum_entities", "relatum_quotes", "relatum_facts", "relatum_relations")
_DEFAULTS = {name: each.default for name, each in signature(load).parameters.items() if name != "explain"}
CLUSTER_PREFIX = "coref_clusters_"


def _clusters(doc: Doc) -> list[list[Span]]:
    """By the spans' ids, since `Doc.from_docs` joins the groups of different documents that share a key.

    Documents with the same text share their ids too, so an id ends with the size of its cluster.
    """
    by_id: dict[str, list[Span]] = {}
    for key, group in doc.spans.items():
        for span in group if key.startswith(CLUSTER_PREFIX) else ():
            by_id.setdefault(span.id_ or f"{key}-{len(group)}", []).append(span)
    clusters = []
    for identifier, spans in by_id.items():
        size = int(identifier.rpartition("-")[2])
        clusters += [spans[first : first + size] for first in range(0, len(spans), size)]
    return sorted(clusters, key=lambda cluster: cluster[0].start)


# Set on import, so that a process that only reads a DocBin has them too.
for _extension in _EXTENSIONS:
    Doc.set_extension(_extension, default=None, force=True)
Doc.set_extension("relatum_clusters", getter=_clusters, force=True)


def make_component(nlp: Language, name: str, **settings: Any) -> Callable[[Doc], Doc]:
    from relatum._integrations.spacy_component import Component

    return Component(settings)


# spaCy checks a configuration against the factory's signature. This one has the options of `load`.
make_component.__dict__["__signature__"] = Signature(
    [Parameter(name, Parameter.POSITIONAL_OR_KEYWORD, annotation=Any) for name in ("nlp", "name", *_DEFAULTS)]
)
Language.factory(
    "relatum",
    assigns=["doc.spans", *(f"doc._.{extension}" for extension in _EXTENSIONS)],
    default_config=_DEFAULTS,
    func=make_component,
)
