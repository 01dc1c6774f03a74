"""A conditional random field over the speakers of successive speeches.

    P(speakers) ∝ exp Σ_t (score_t[speaker_t] + stay_t · [speaker_t = speaker_t-1]
                                              + return_t · [speaker_t = partner_t-1])

The partner is the last one to speak before the present speaker did, so a state is (speaker, partner). A
partner who drops out of the candidates is forgotten. Axes before the last ones named here hold other texts.
"""

import numpy as np

from relatum._core.arrays import Floats, Ints

UNKNOWN_SPEAKER = -1
"""Every speech's first candidate, and its padding. Two unknown speakers are never the same."""
STAY, RETURN = -2, -1
"""The columns of the scores after those of the candidates."""


def posteriors(candidates: Ints, scores: Floats) -> tuple[Floats, Floats]:
    """The log normaliser, and the probability of each term of `scores`, by forward-backward.

    `candidates` are entities, (speeches, K), and `scores` are (speeches, K + 2). Padding scores -inf.
    """
    size = candidates.shape[-1]
    earlier = np.concatenate([np.full_like(candidates[:1], UNKNOWN_SPEAKER), candidates[:-1]])[..., None]
    same = (earlier == candidates[..., None, :]) & (earlier != UNKNOWN_SPEAKER)
    carried = same.copy()
    carried[..., 0] = ~same.any(axis=-1)
    factors = np.exp(scores)[..., None]
    steps = list(
        zip(
            same,
            carried,
            factors[..., :size, :],
            factors[..., [STAY], :],
            factors[..., [RETURN], :],
            strict=True,
        )
    )

    alpha = np.zeros(same.shape[1:])
    alpha[..., 0, 0] = 1
    alphas, totals = [alpha], []
    for equal, carry, own, stay, back in steps:
        changing = alpha.sum(axis=-1, keepdims=True) * ~equal + (back - 1) * (alpha @ equal)
        alpha = own * ((_flipped(changing) + stay * (_flipped(equal) @ alpha)) @ carry)
        totals.append(_total(alpha))
        alphas.append(alpha := alpha / totals[-1])

    probabilities, beta = np.empty_like(scores), np.ones_like(alpha)
    for step, (equal, carry, own, stay, back) in reversed(list(enumerate(steps))):
        probabilities[step, ..., :size] = (alphas[step + 1] * beta).sum(axis=-1)
        ahead = carry @ _flipped(own * beta / totals[step])  # by the new partner's old place, and speaker
        staying, returning = stay * (equal @ _flipped(ahead)), ahead @ _flipped(equal)
        probabilities[step, ..., STAY] = _total(alphas[step] * staying)[..., 0, 0]
        probabilities[step, ..., RETURN] = _total(alphas[step] * back * returning)[..., 0, 0]
        beta = (ahead * ~equal).sum(axis=-1, keepdims=True) + (back - 1) * returning + staying
    return np.log(totals).sum(axis=0)[..., 0, 0], probabilities


def _flipped(matrices: Floats) -> Floats:
    return matrices.swapaxes(-1, -2)


def _total(matrices: Floats) -> Floats:
    total: Floats = matrices.sum(axis=(-1, -2), keepdims=True)
    return total
