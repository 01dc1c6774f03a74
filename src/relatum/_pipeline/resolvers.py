"""The pronoun resolvers by name."""

from collections.abc import Mapping
from dataclasses import dataclass

from relatum._baselines.centering import Centering, transitions, violations
from relatum._baselines.hobbs import Hobbs
from relatum._baselines.learners import JUDGES, Learner
from relatum._baselines.salience_list import SalienceList
from relatum._core.options import Options
from relatum._coref.discourse import MixtureResolver, PronounResolver
from relatum._coref.fhmm import mention_model, word_model
from relatum._coref.fhmm.factors import Cell
from relatum._coref.fhmm.mention_model import FhmmWeights, MentionFhmm
from relatum._coref.fhmm.search import Beam
from relatum._coref.fhmm.word_model import WordFhmm
from relatum._coref.fhmm.word_tables import WordCounts, WordTables
from relatum._text.agreement import GenderLexicon

_UNFITTED: Mapping[str, PronounResolver] = {
    "mixture": MixtureResolver(),
    "hobbs": Hobbs(),
    "centering": Centering(transitions),
    "s-list": SalienceList(),
    "cot": Centering(violations),
}


@dataclass(frozen=True)
class PronounModels:
    """What the resolvers that learn have learnt."""

    fhmm: FhmmWeights
    word_counts: WordCounts
    learners: Mapping[str, Mapping[Cell, float]]

    def resolver(self, options: Options, genders: GenderLexicon) -> PronounResolver:
        name = options.pronouns
        if name == "fhmm":
            size = options.buffer_size or mention_model.DEFAULT_BUFFER_SIZE
            blind = "encoder" in options.without
            default = mention_model.DEFAULT_BEAM if blind else mention_model.BEAM_WITH_ENCODER
            beam = Beam(options.beam) if options.beam else default
            return MentionFhmm(self.fhmm, frozenset(options.without), size, beam, options.explain)
        if name == "fhmm-word":
            size = options.buffer_size or word_model.DEFAULT_BUFFER_SIZE
            beam = Beam(options.beam) if options.beam else word_model.DEFAULT_BEAM
            return WordFhmm(WordTables(self.word_counts, genders), size, beam, options.explain)
        return Learner(JUDGES[name], self.learners[name]) if name in JUDGES else _UNFITTED[name]
