"""A second look at the detector's spans. It scores each alone and by its ends, and never sees the parse."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from relatum._analysis.phrases import Phrases
from relatum._analysis.reader import Reading
from relatum._core.document import Span
from relatum._core.log_odds import Estimate, log_odds
from relatum._text.lexemes import Lexemes

LEAST_EXTENT_PROBABILITY = 0.03
"""Of a span, for it to count among the rivals with its head."""
_BRACKETS = {"(": 1, ")": -1, "[": 1, "]": -1}


def rescored(
    reading: Reading, forms: Sequence[str], lexemes: Lexemes, weights: Mapping[str, float]
) -> Reading:
    estimates = span_estimates(reading, forms, lexemes)
    return reading._replace(spans={span: estimate.adjusted(weights) for span, estimate in estimates})


def span_estimates(
    reading: Reading, forms: Sequence[str], lexemes: Lexemes
) -> Iterator[tuple[Span, Estimate]]:
    """Each span's probability, with its rivals' and with how well it fits its head's subtree."""
    spans, parse = reading.spans, reading.parse
    heads = Phrases.with_heads(spans, parse, lexemes).heads.tolist()
    tags, governors, labels = parse.tags.tolist(), parse.governors.tolist(), parse.dependencies.tolist()
    dependents: defaultdict[int, list[int]] = defaultdict(list)
    for word, governor in enumerate(governors):
        if labels[word] != "punct":
            dependents[governor].append(word)
    by_head: defaultdict[int, float] = defaultdict(float)
    for head, probability in zip(heads, spans.values(), strict=True):
        by_head[head] += probability

    for head, (span, probability) in zip(heads, spans.items(), strict=True):
        start, end = span
        features = {"bias": 1.0, "log odds": log_odds(probability), "rivals": by_head[head] - probability}
        features[f"tag {tags[head][:3]}"] = features[f"is {labels[head]}"] = 1
        for word in dependents.get(head, ()):
            place = "holds" if start <= word < end else "follows" if word < start else "precedes"
            features[f"{place} {labels[word].partition(':')[0]}"] = 1
        for word in range(start, end):
            if word != head and labels[word] != "punct":
                if not start <= governors[word] < end:
                    features["second head"] = 1
                if (below := dependents.get(word)) and (below[0] < start or below[-1] >= end):
                    features["cuts a phrase"] = 1
        if end - start > 1:
            inside = forms[start:end]
            if inside.count('"') % 2 or sum([_BRACKETS.get(form, 0) for form in inside]):
                features["unclosed"] = 1
        yield span, Estimate(probability, features)
