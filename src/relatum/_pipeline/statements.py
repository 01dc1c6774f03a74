"""What a text's mentions are said to have to do with each other, by whichever model was chosen."""

from collections.abc import Sequence
from typing import NamedTuple

from relatum._facts.extractor import RelationModel, Statement
from relatum._facts.finder import FactFinder
from relatum._facts.propositions import Proposition
from relatum._facts.referents import Referents
from relatum._facts.rivals import whole_probability
from relatum._facts.tables import with_table_edges


class Statements(NamedTuple):
    """A model gives one of the two, and the other view is derived from it."""

    propositions: Sequence[Proposition] = ()
    """Their probabilities include coreference."""
    relations: Sequence[Statement] = ()

    def confidences_of_mentions(self) -> dict[int, float]:
        """For each mention that takes part in any, the confidence of the surest."""
        uses = [
            *((each.probability, mention) for each in self.propositions for mention in each.mentions),
            *((each.confidence, mention) for each in self.relations for mention in (each.head, each.tail)),
        ]
        return {mention: confidence for confidence, mention in sorted(uses)}


def find_statements(model: FactFinder | RelationModel, referents: Referents, least: float) -> Statements:
    if isinstance(model, RelationModel):
        analysis, entity_of = referents.analysis, referents.entity_of
        edges = with_table_edges(model.edges(analysis, entity_of, least), analysis, entity_of, least)
        return Statements(relations=[statement for edge in edges for statement in edge.statements])
    found = model.propositions(referents, least)
    return Statements([each._replace(probability=whole_probability(referents, each)) for each in found])
