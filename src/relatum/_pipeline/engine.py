"""The stages joined: analysis, coreference, relations."""

from collections.abc import Collection, Iterable, Sequence
from copy import copy
from dataclasses import replace

from relatum._analysis.analysis import Analyser, Analysis
from relatum._analysis.names import known_keys
from relatum._analysis.speakers import Identities
from relatum._core.chosen import with_only
from relatum._core.corpus import Constituent
from relatum._core.document import Document, Explanation, Span
from relatum._core.options import Options
from relatum._coref.fhmm.mention_model import MentionFhmm
from relatum._coref.groups import member_entities
from relatum._coref.hybrid import Linking, Resolution
from relatum._coref.speeches import find_speeches
from relatum._facts.referents import Referents
from relatum._names.known import KnownEntities
from relatum._pipeline.assembly import assemble, explanations
from relatum._pipeline.blas import one_blas_thread
from relatum._pipeline.chosen import chosen_finder, with_model_types
from relatum._pipeline.known import with_known_names
from relatum._pipeline.model import Model
from relatum._pipeline.spare_names import spare_names, with_names
from relatum._pipeline.statements import Statements, find_statements
from relatum._text.input import Text, locate_mentions, read_words
from relatum._text.language import require_english
from relatum._text.words import Words


class Engine:
    """What `Pipeline` does, with each stage open to evaluation."""

    def __init__(self, model: Model, options: Options, analyser: Analyser | None = None) -> None:
        self._scheme = model.scheme(options.scheme)
        self.analyser = analyser or model.encoder.analyser(options.thread_count, options.device, options.base)
        self._coreference, self.options = model.coreference, options
        self._finder = chosen_finder(model, options, self.analyser)
        self._chosen = [with_model_types(each, model.encoder.labels) for each in options.predicates]
        self._thresholds = model.coreference.thresholds[self._scheme]
        # The baselines' choices are not made by the probabilities that the threshold was chosen on.
        default = self._thresholds.replaced if options.pronouns in ("fhmm", "mixture") else 0.0
        self.least_replaced = options.least_pronoun_confidence(default)
        self.known = KnownEntities(options.known)
        self._pronouns = model.pronouns.resolver(options, model.encoder.genders)

    def read(
        self,
        text: Text,
        document_id: str | int | None = None,
        *,
        speakers: Sequence[str | None] | None = None,
        mentions: Iterable[Sequence[int]] | None = None,
    ) -> Document:
        """`Pipeline.__call__` describes the arguments."""
        words = self.split(text, speakers)
        with one_blas_thread():  # once, since changing the limit is a cost to a short text
            analysis = (
                self.analyse(words) if mentions is None else self.analyse(*locate_mentions(words, mentions))
            )
            resolution = self.resolve(analysis, keep_all=mentions is not None)
            return self.finish(analysis, resolution, document_id)

    def split(self, text: Text, speakers: Sequence[str | None] | None = None) -> Words:
        words = read_words(text, speakers, self.options.max_characters)
        if not (self.options.any_language or words.segmented):
            require_english(words.cleaned)
        return words

    def analyse(self, words: Words, mentions: Iterable[Span] | None = None) -> Analysis:
        with one_blas_thread():
            analysis = self._coreference.analyse(self.analyser, words, self._scheme, mentions)
        return with_known_names(analysis, self.known) if self.known.spellings else analysis

    def resolve(
        self,
        analysis: Analysis,
        trees: Sequence[Constituent] | None = None,
        *,
        keep_all: bool = False,
        identities: Identities | None = None,
    ) -> Resolution:
        """With `keep_all`, no mention is dropped for standing alone."""
        alone = 0.0 if keep_all else self._thresholds.alone
        keys = known_keys(analysis, self.known)
        with one_blas_thread():
            return self._coreference.resolve(
                analysis, self._pronouns, alone, self.options.beam or 1, trees, identities, keys
            )

    def link(self, analysis: Analysis) -> Linking:
        """The mentions' labels before any speaker or group moves them."""
        return self._coreference.link(analysis, find_speeches(analysis).outer, self._pronouns)

    def explain(self, analysis: Analysis, characters: Span) -> tuple[Explanation, ...]:
        """Of the pronouns that start in this range only: all those of a long text take much memory.

        The engine must have the option `explain`.
        """
        starts = analysis.words.starts[analysis.mentions.phrases.starts].tolist()
        wanted = {
            mention for mention, start in enumerate(starts) if characters.start <= start < characters.end
        }
        narrowed = copy(self)
        if isinstance(self._pronouns, MentionFhmm):
            narrowed._pronouns = replace(self._pronouns, explained=wanted)
        resolution = narrowed.resolve(analysis)
        choices = {mention: choice for mention, choice in resolution.pronouns.items() if mention in wanted}
        return tuple(explanations(analysis, resolution._replace(pronouns=choices)))

    def finish(
        self,
        analysis: Analysis,
        resolution: Resolution,
        document_id: str | int | None = None,
        *,
        spare_names: bool = True,
        familiar: Collection[int] = (),
    ) -> Document:
        """With `spare_names`, a fact may add a name, if the scheme has entities of one mention.

        `familiar` entities count as named, as those that a stream has met do.
        """
        statements = Statements()
        if self._finder:
            analysis, spare = self.with_spare_names(analysis, resolution) if spare_names else (analysis, {})
            entity_of = resolution.entity_of() | spare
            members = dict(member_entities(resolution.groups, entity_of))
            referents = Referents(analysis, entity_of, resolution.confidences, familiar, members)
            least = self.options.least_fact_confidence(self._finder.min_confidence)
            with one_blas_thread():
                statements = find_statements(self._finder, referents, least)
            del referents  # a book's result needs the room
            if spare:
                resolution = with_names(analysis, resolution, spare, statements.confidences_of_mentions())
        document = assemble(
            document_id,
            analysis,
            resolution,
            statements,
            known_keys(analysis, self.known),
            self.least_replaced,
            explain=self.options.explain,
        )
        if not self._chosen:
            return document
        labels = analysis.labels
        return with_only(
            document, self._chosen, dict(zip(labels.entity_types, labels.entity_kinds, strict=True))
        )

    def with_spare_names(self, analysis: Analysis, resolution: Resolution) -> tuple[Analysis, dict[int, int]]:
        """The analysis with them, and the entity of each."""
        if analysis.mentions.given or self._thresholds.alone is None:
            return analysis, {}
        with one_blas_thread():
            analysis = analysis.with_undetected_names()
        return analysis, spare_names(analysis, resolution)
