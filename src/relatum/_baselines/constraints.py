"""The agreement and binding tests that the rule-based resolvers share."""

from relatum._coref.discourse import THIRD_PERSON, UNKNOWN, Discourse, Reference

_GENDERS = {"he": ("he", "masculine", UNKNOWN), "she": ("she", "feminine", UNKNOWN)}
_MOST_MENTIONS_BACK = 200


def agrees(pronoun: Reference, other: Reference) -> bool:
    if other.pronoun or pronoun.pronoun not in THIRD_PERSON:
        return other.pronoun == pronoun.pronoun
    if other.number != pronoun.number:
        return False
    if pronoun.pronoun == "it":
        return other.type != "person"
    return pronoun.pronoun == "they" or (other.type == "person" and other.gender in _GENDERS[pronoun.pronoun])


def may_refer(discourse: Discourse, pronoun: Reference, other: Reference) -> bool:
    return (
        other.mention < pronoun.mention
        and agrees(pronoun, other)
        and obeys_binding(discourse, pronoun, other)
    )


def obeys_binding(discourse: Discourse, pronoun: Reference, other: Reference) -> bool:
    """Principles A and B, for an earlier mention."""
    binding = discourse.binding(pronoun, other)
    if pronoun.form == "reflexive":
        return binding not in ("earlier", "contains")
    return binding != "co-argument" and (
        binding != "contains" or (pronoun.form == "possessive" and other.head < pronoun.head)
    )


def latest(discourse: Discourse, pronoun: Reference) -> int | None:
    """The nearest mention that the pronoun may refer to, for when a theory's own window has none."""
    earlier = (
        discourse.references[index]
        for index in range(pronoun.mention - 1, max(pronoun.mention - _MOST_MENTIONS_BACK, -1), -1)
    )
    return next((other.mention for other in earlier if may_refer(discourse, pronoun, other)), None)
