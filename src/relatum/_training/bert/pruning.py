"""Making an encoder smaller, as the start of a student that then imitates the whole."""

from collections.abc import Sequence
from typing import cast

import torch
from torch import nn

from relatum._network.subwords import Window
from relatum._training.bert.encoder import BertEncoder


def keep_layers(student: BertEncoder, numbers: Sequence[int]) -> None:
    encoder = student.bert.encoder
    encoder.layer = nn.ModuleList(encoder.layer[number] for number in numbers)
    student.bert.config.num_hidden_layers = len(numbers)


@torch.no_grad()
def keep_neurons(student: BertEncoder, count: int, sample: Sequence[Window]) -> None:
    """Keep the neurons that most move each feed-forward block's output, and the others' mean effect."""
    layers = list(student.bert.encoder.layer)
    activations: list[torch.Tensor] = []
    hooks = [
        layer.get_submodule("intermediate").register_forward_hook(
            lambda *call: activations.append(call[-1][0])
        )
        for layer in layers
    ]
    student.eval()(sample)
    for hook in hooks:
        hook.remove()

    for layer, values in zip(layers, activations, strict=True):
        expand, contract = (
            cast(nn.Linear, layer.get_submodule(f"{part}.dense")) for part in ("intermediate", "output")
        )
        ranked = (values.std(0) * contract.weight.norm(dim=0)).argsort(descending=True)
        kept, dropped = ranked[:count], ranked[count:]
        contract.bias.add_(contract.weight[:, dropped] @ values[:, dropped].mean(0))
        contract.weight = nn.Parameter(contract.weight[:, kept])
        expand.weight, expand.bias = nn.Parameter(expand.weight[kept]), nn.Parameter(expand.bias[kept])
        expand.out_features = contract.in_features = count
    student.bert.config.intermediate_size = count
