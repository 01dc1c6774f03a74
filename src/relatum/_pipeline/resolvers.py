"""The pronoun resolvers by name. A baseline is imported only when it is chosen."""

from collections.abc import Mapping
from dataclasses import dataclass

from relatum._core.options import Options
from relatum._coref.discourse import MixtureResolver, PronounResolver
from relatum._coref.fhmm import mention_model, word_model
from relatum._coref.fhmm.factors import Cell
from relatum._coref.fhmm.mention_model import FhmmWeights, MentionFhmm
from relatum._coref.fhmm.search import Beam
from relatum._coref.fhmm.word_model import WordFhmm
from relatum._coref.fhmm.word_tables import WordCounts, WordTables
from relatum._text.agreement import GenderLexicon


@dataclass(frozen=True)
class PronounModels:
    """The resolvers' tables that a model folder holds."""

    fhmm: FhmmWeights
    word_counts: WordCounts
    learners: Mapping[str, Mapping[Cell, float]]

    def resolver(self, options: Options, genders: GenderLexicon) -> PronounResolver:
        name = options.pronouns
        if name == "fhmm":
            return self._mention_fhmm(options)
        if name == "fhmm-word":
            size = options.buffer_size or word_model.DEFAULT_BUFFER_SIZE
            beam = Beam(options.beam) if options.beam else word_model.DEFAULT_BEAM
            return WordFhmm(WordTables(self.word_counts, genders), size, beam, options.explain)
        if name == "mixture":
            return MixtureResolver()
        from relatum._baselines.resolvers import baseline

        return baseline(name, self.learners)

    def _mention_fhmm(self, options: Options) -> PronounResolver:
        size = options.buffer_size or mention_model.DEFAULT_BUFFER_SIZE
        without_encoder = "encoder" in options.without
        default = mention_model.DEFAULT_BEAM if without_encoder else mention_model.BEAM_WITH_ENCODER
        beam = Beam(options.beam) if options.beam else default
        model = MentionFhmm(self.fhmm, frozenset(options.without), size, beam, options.explain)
        if options.descriptions == "mixture":
            return model
        from relatum._baselines.all_mentions import AllMentionFhmm
        from relatum._baselines.tables import read_rows

        return AllMentionFhmm(model, read_rows("descriptions"))
