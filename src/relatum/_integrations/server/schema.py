"""The bodies of the server's requests and answers, from which its OpenAPI description is made."""

from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

from relatum._core.chosen import ChosenPredicate
from relatum._core.document import Entity, Explanation, Fact, Quote, Relation, Replacement, TextBlock
from relatum._core.options import ChunkOptions
from relatum._core.predicates import BUILT_IN


class ResolveRequest(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")

    text: str = Field(examples=["Liz is here. She works at Xyz."])
    id: str | int | None = Field(default=None, description="Comes back in the answer.")


class ExtractRequest(ResolveRequest):
    explain: bool = Field(default=False, description="Say why each pronoun got its antecedent.")
    # Never one string, which `load` could take for the name of a file.
    predicates: list[str] | dict[str, Any] | None = Field(
        default=None,
        examples=[["leads", "acquired"]],
        description="Find facts of these only: names, or an object shaped like a predicates file.",
    )


class ChunkRequest(ResolveRequest):
    max_words: int = Field(
        default=ChunkOptions.max_words, ge=1, description="Unless a chunk is one sentence."
    )


class ExplainRequest(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")

    text: str = Field(examples=["Liz is here. She works at Xyz."])
    offset: int = Field(ge=0, examples=[13], description="Where a pronoun starts.")


class Explained(BaseModel):
    """The explanations of the pronouns that start in a passage round the offset."""

    start: int
    end: int
    explanations: list[Explanation]


class Resolved(BaseModel):
    id: str | int | None
    text: str
    resolved: str = Field(description="The text with third-person pronouns replaced by names.")


class Record(Resolved):
    """What `relatum extract --format jsonl` writes. Offsets count code points and are half-open."""

    schema_version: int = Field(alias="schema")
    entities: list[Entity]
    quotes: list[Quote]
    facts: list[Fact]
    relations: list[Relation]
    replacements: list[Replacement]
    blocks: list[TextBlock]
    explanations: list[Explanation] = Field(default=[], description="Only if they were asked for.")


class NamedEntity(BaseModel):
    id: int
    name: str
    type: str
    key: str | None


class ChunkRecord(BaseModel):
    """A line of `relatum chunk`: the passage from `start` to `end`, with the names that it lacked."""

    id: str | int | None
    chunk: int
    start: int
    end: int
    text: str
    entities: list[NamedEntity]


class Chunks(BaseModel):
    chunks: list[ChunkRecord]


class Predicate(BaseModel):
    name: str
    origin: Literal["built-in", "user"]
    description: str | None
    subject: list[str] = Field(description="The entity types that it allows. With none, any.")
    object: list[str]
    symmetric: bool

    @classmethod
    def of(cls, chosen: ChosenPredicate) -> Self:
        source = BUILT_IN.get(chosen.name) or chosen
        return cls(
            name=chosen.name,
            origin="built-in" if chosen.is_built_in else "user",
            description=source.description,
            subject=sorted(chosen.subject_types or source.subject_types),
            object=sorted(chosen.object_types or source.object_types),
            symmetric=source.symmetric,
        )


class Predicates(BaseModel):
    predicates: list[Predicate]


class Health(BaseModel):
    status: Literal["ok"]
    version: str


class Refusal(BaseModel):
    detail: str = Field(description="The cause, in one line.")
