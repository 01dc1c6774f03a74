"""Making an encoder smaller, as the start of a student that then imitates the whole."""

from collections.abc import Iterable, Sequence
from typing import Any, cast

import torch
from torch import nn

from relatum._network.subwords import Window
from relatum._training.bert.encoder import BertEncoder

_RIDGE = 0.01
"""The pull of refitted weights towards those they replace, as a share of an input's mean variance."""
_INPUTS_AT_A_TIME = 16


def keep_layers(student: BertEncoder, numbers: Sequence[int]) -> None:
    encoder = student.bert.encoder
    encoder.layer = nn.ModuleList(encoder.layer[number] for number in numbers)
    student.bert.config.num_hidden_layers = len(numbers)


@torch.no_grad()
def narrow(student: BertEncoder, heads: int, neurons: int, sample: Sequence[Window]) -> None:
    """Leave each layer so many attention heads and feed-forward neurons.

    From the bottom up, each block keeps those that best reproduce the whole encoder's vectors on the sample.
    Its output matrix is refitted by least squares, which also makes up for some of what was lost below it.
    The sample should have ten subwords or more for each neuron.
    """
    layers = cast(Sequence[Any], student.bert.encoder.layer)
    embedded: list[torch.Tensor] = []
    with student.bert.embeddings.register_forward_hook(lambda *call: embedded.append(call[-1][0])):
        student.eval()(sample)
    whole = narrowed = embedded[0]
    windows = {"window_lengths": [len(window.ids) for window in sample], "rows": None}
    for layer in layers:
        attention, size = layer.attention.self, layer.attention.self.attention_head_size
        attended = (attention(each[None], **windows)[0][0] for each in (whole, narrowed))
        kept, whole, narrowed = _refit(layer.attention.output, whole, narrowed, attended, heads, size)
        for projection in (attention.query, attention.key, attention.value):
            _set_weights(projection, projection.weight[kept], projection.bias[kept])

        expand = layer.intermediate.dense
        expanded = (layer.intermediate(each) for each in (whole, narrowed))
        kept, whole, narrowed = _refit(layer.output, whole, narrowed, expanded, neurons, 1)
        _set_weights(expand, expand.weight[kept], expand.bias[kept])


def _refit(
    block: Any,
    whole: torch.Tensor,
    narrowed: torch.Tensor,
    both_inputs: Iterable[torch.Tensor],
    count: int,
    size: int,
) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    """Leave `block` with `count` groups of `size` inputs: those inputs, and both encoders' next vectors."""
    whole_inputs, inputs = both_inputs
    total = block.dense(whole_inputs) + whole
    wanted, old = total - narrowed, block.dense.weight.T.double()
    # An error counts as it will after the layer normalisation.
    importance = total.std(1, keepdim=True).reciprocal()
    shares = (importance.square() / importance.square().sum()).T
    mean_input, mean_wanted = shares @ inputs, shares @ wanted
    centred = (inputs - mean_input) * importance
    covariance, moments = (
        (centred.T @ each).double() for each in (centred, (wanted - mean_wanted) * importance)
    )
    ridge = _RIDGE * covariance.diagonal().mean()
    covariance.diagonal().add_(ridge)
    moments += ridge * old

    kept = _survivors(covariance, moments * block.LayerNorm.weight, count, size)
    matrix = torch.linalg.solve(covariance[kept][:, kept], moments[kept]).float()
    _set_weights(block.dense, matrix.T, (mean_wanted - mean_input[:, kept] @ matrix)[0])
    return kept, block.LayerNorm(total), block(inputs[:, kept], narrowed)


def _survivors(covariance: torch.Tensor, moments: torch.Tensor, count: int, size: int) -> torch.Tensor:
    """The inputs left when groups of `size` are removed from a regression, those that are missed least first.

    This is the Optimal Brain Surgeon of Hassibi and Stork, applied to groups.
    """
    inverse = torch.cholesky_inverse(torch.linalg.cholesky(covariance))
    weights = inverse @ moments
    groups = torch.arange(len(weights), device=weights.device).reshape(-1, size)
    while len(groups) > count:
        own = inverse[groups[:, :, None], groups[:, None]]
        losses = (weights[groups] * torch.linalg.solve(own, weights[groups])).sum((1, 2))
        ranked, step = losses.argsort(), min(max(_INPUTS_AT_A_TIME // size, 1), len(groups) - count)
        gone, groups = groups[ranked[:step]].ravel(), groups[ranked[step:]]
        shift = torch.linalg.solve(inverse[gone][:, gone], inverse[gone]).T
        weights.addmm_(shift, weights[gone], alpha=-1)
        inverse.addmm_(shift, inverse[gone], alpha=-1)
    return groups.ravel().sort().values


def _set_weights(linear: nn.Linear, weight: torch.Tensor, bias: torch.Tensor) -> None:
    linear.weight, linear.bias = nn.Parameter(weight.contiguous()), nn.Parameter(bias)
    linear.out_features, linear.in_features = weight.shape
