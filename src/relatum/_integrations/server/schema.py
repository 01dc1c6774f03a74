"""The bodies of the server's requests and answers, from which its OpenAPI description is made."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from relatum._core.document import Entity, Explanation, Fact, Quote, Relation, Replacement, TextBlock


class ResolveRequest(BaseModel):
    model_config = ConfigDict(strict=True, extra="forbid")

    text: str = Field(examples=["Liz is here. She works at Xyz."])
    id: str | int | None = Field(default=None, description="Comes back in the answer.")


class ExtractRequest(ResolveRequest):
    explain: bool = Field(default=False, description="Say why each pronoun got its antecedent.")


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


class Health(BaseModel):
    status: Literal["ok"]
    version: str


class Refusal(BaseModel):
    detail: str = Field(description="The cause, in one line.")
