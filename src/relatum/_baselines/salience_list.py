"""Strube's (1998) S-list, as in section 2.2.1 of Li (2012)."""

from relatum._baselines.constraints import latest, may_refer
from relatum._coref.discourse import Choice, Discourse, Reference

_OLD, _MEDIATED, _NEW = range(3)


class SalienceList:
    """Ranks hearer-old before mediated before new; then by the later sentence; then the earlier word."""

    def resolve(self, discourse: Discourse) -> dict[int, Choice]:
        choices: dict[int, Choice] = {}
        entities: list[int] = []
        evoked: set[int] = set()
        listed: dict[int, tuple[tuple[int, int, int], Reference]] = {}
        for reference in discourse.references:
            listed = {
                entity: item for entity, item in listed.items() if item[1].sentence >= reference.sentence - 1
            }
            entity = reference.entity
            if reference.pronoun:
                ranked = (other for _, other in sorted(listed.values()))
                found = next(
                    (other.mention for other in ranked if may_refer(discourse, reference, other)), None
                )
                antecedent = latest(discourse, reference) if found is None else found
                choices[reference.mention] = Choice(antecedent)
                entity = reference.mention if antecedent is None else entities[antecedent]
            is_old = entity in evoked or reference.form == "name" or bool(reference.pronoun)
            status = _OLD if is_old else _MEDIATED if reference.form == "definite" else _NEW
            rank = (status, -reference.sentence, reference.mention)
            listed[entity] = min(rank, listed[entity][0]) if entity in listed else rank, reference
            entities.append(entity)
            evoked.add(entity)
        return choices
