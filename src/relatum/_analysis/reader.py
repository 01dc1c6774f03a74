"""One pass of the encoder over a text: its sentences, their syntax, and the spans that look like mentions."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from relatum._analysis.phrases import PHRASAL_SCHEMES, all_spans, phrase_edges, without_crossings
from relatum._analysis.syntax import Parse, best_tree
from relatum._core.arrays import Bools, Floats, Ints
from relatum._core.corpus import ROOT
from relatum._core.document import Span
from relatum._network.encoder import Encoder, Encoding
from relatum._network.heads import Heads
from relatum._network.labels import Labels
from relatum._network.rows import CACHED_ROWS, distinct, row_slices
from relatum._network.spilling import HalfRows, half_rows
from relatum._network.subwords import SubwordSplitter
from relatum._network.windows import Windowing
from relatum._text.words import Words

_WINDOWS_AT_A_TIME = 32


class Reading(NamedTuple):
    vectors: HalfRows
    """(words, width), in half precision: a long text's memory is mostly these."""
    attention: Floats
    """As in `Encoding`, and likewise in half precision."""
    parse: Parse
    name_tags: Ints
    spans: dict[Span, float]
    """Likely mentions with their probabilities. They may nest but do not cross."""


@dataclass(frozen=True)
class Reader:
    splitter: SubwordSplitter
    encoder: Encoder
    heads: Heads
    labels: Labels
    windowing: Windowing
    progress: Callable[[float], None] | None = None
    """Called after each window with the share of the words that has been encoded."""

    def read(self, words: Words, scheme: int, least_probability: float) -> Reading:
        vectors = half_rows(len(words), self.heads.width)
        opens_sentence = np.empty(len(words), dtype=bool)
        tags, name_tags, governors, dependencies = np.empty((4, len(words)), dtype=np.int64)
        # As objects, all the words with a label share one string, also in the lists that are made of these.
        tag_names, dependency_names = (
            np.array(names, dtype=object) for names in (self.labels.tags, self.labels.dependencies)
        )
        spans: dict[Span, float] = {}
        attention = np.empty((0, 0, 0), dtype=np.float16)
        for start, (encoded, attended), opens in self._windows(words):
            inside = slice(start, start + len(encoded))
            if start == 0:
                attention = np.empty((len(words), *attended.shape[1:]), dtype=np.float16)
            bounds = np.append(np.flatnonzero(opens), len(encoded))
            scores = self.heads.word_scores(encoded)
            tree = self._trees(encoded, bounds)
            vectors[inside], attention[inside], opens_sentence[inside] = encoded, attended, opens
            tags[inside], name_tags[inside] = scores.tags.argmax(axis=1), scores.name_tags.argmax(axis=1)
            governors[inside] = np.where(tree == ROOT, ROOT, tree + start)
            dependencies[inside] = self.heads.dependency_scores(encoded, tree).argmax(axis=1)

            starts, ends = all_spans(bounds)
            if self.labels.schemes[scheme] in PHRASAL_SCHEMES:
                may_start, may_end = phrase_edges(tree, dependency_names[dependencies[inside]])
                possible = may_start[starts] & may_end[ends - 1]
                starts, ends = starts[possible], ends[possible]
            probabilities = expit(self._span_scores(encoded, starts, ends, scheme))
            likely = probabilities >= least_probability
            spans |= without_crossings(starts[likely] + start, ends[likely] + start, probabilities[likely])
            if self.progress:
                self.progress(inside.stop / len(words))
        parse = Parse(opens_sentence, tag_names[tags], governors, dependency_names[dependencies])
        return Reading(vectors, attention, parse, name_tags, spans)

    def _windows(self, words: Words) -> Iterator[tuple[int, Encoding, Bools]]:
        """Runs of whole sentences: the first word's index, the encoding, and which words open a sentence.

        The sentence that a window cuts short is read again in the next. Only one that takes more than
        two thirds of a window can be split, which bounds the work done twice.
        """
        subwords = self.splitter.split(words.encoder_forms)
        start = 0
        while cuts := list(islice(self.windowing.cuts(words, subwords, start), _WINDOWS_AT_A_TIME)):
            encodings = self.encoder([subwords.window(cut.words, cut.context) for cut in cuts])
            for cut, (vectors, attention) in zip(cuts, encodings, strict=True):
                opens = words.breaks[slice(*cut.words)].copy()
                if not words.segmented:
                    opens |= self.heads.sentence_scores(vectors) > 0
                opens[0] = True
                last_opening = int(np.flatnonzero(opens)[-1])
                kept = len(opens) if cut.complete or 3 * last_opening < len(opens) else last_opening
                yield start, Encoding(vectors[:kept], attention[:kept]), opens[:kept]
                start += kept

    def _span_scores(self, vectors: Floats, starts: Ints, ends: Ints, scheme: int) -> Floats:
        (first_words, firsts), (last_words, lasts) = distinct(starts), distinct(ends - 1)
        terms, widths = self.heads.span_terms(vectors, first_words, last_words), ends - starts
        scores = np.empty(len(starts), dtype=np.float32)
        for some in row_slices(len(starts), CACHED_ROWS):
            scores[some] = self.heads.score_spans(terms, firsts[some], lasts[some], widths[some])[:, scheme]
        return scores

    def _trees(self, vectors: Floats, bounds: Ints) -> Ints:
        dependents, governors = self.heads.arc_vectors(vectors)
        trees = []
        for start, end in pairwise(bounds.tolist()):
            tree = best_tree(dependents[start:end] @ governors[start:end].T)
            trees.append(np.where(tree == ROOT, ROOT, tree + start))
        return np.concatenate(trees)
