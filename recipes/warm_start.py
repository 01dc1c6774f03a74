"""Starting a new encoder under another model's heads, which saves the steps that would teach new ones."""

from collections.abc import Iterator
from itertools import islice

import torch

from relatum._core.document import Span
from relatum._network.roberta import AdaptedRoberta
from relatum._network.subwords import SubwordSplitter, Window
from relatum._network.torch_encoder import encode
from relatum._pipeline.model import EncoderParts
from relatum._training.examples import Example
from relatum._training.network import Network, training_device
from relatum._training.relabel import relabelled

_WORDS, _EXAMPLES_AT_A_TIME = 40_000, 32
_WINDOW_WORDS, _WINDOW_SUBWORDS = 200, 500
_PENALTY = 0.01


@torch.no_grad()
def take_over_heads(network: Network, model: EncoderParts) -> None:
    """Copy the model's heads, which ignore what longer vectors add.

    If it has none for facts, their pairs start as those of its relations.
    """
    heads = relabelled(model.heads, model.labels, network.labels)
    for name, weight in network.head_weights().items():
        source = heads.get(name, heads.get(name.replace("fact.", "relation.")))
        if source is not None:
            weight.zero_()[: len(source)] = torch.tensor(source)
        elif name == "link.attention.matrix":
            weight *= 0.1  # so that the links start as they were


@torch.no_grad()
def fit_readout(
    encoder: AdaptedRoberta, splitter: SubwordSplitter, model: EncoderParts, examples: Iterator[Example]
) -> None:
    """Make the encoder give the vectors that the model's heads expect."""
    device, theirs = training_device(), Network.of(model)
    theirs.to(device)
    encoder.to(device).eval()
    inputs: list[torch.Tensor] = []
    targets: list[torch.Tensor] = []
    with encoder.readout.register_forward_pre_hook(lambda _, given: inputs.append(given[0].float())):
        while sum(map(len, targets)) < _WORDS:
            some = [
                _windows(each, splitter, theirs.splitter) for each in islice(examples, _EXAMPLES_AT_A_TIME)
            ]
            encode(encoder, [window for window, _ in some])
            encodings = encode(theirs.encoder, [window for _, window in some])
            targets += (torch.from_numpy(each.vectors) for each in encodings)
    _regress(encoder, torch.cat(inputs), torch.cat(targets).to(device))


def _windows(example: Example, *splitters: SubwordSplitter) -> list[Window]:
    """The example's first words, in each vocabulary."""
    split = [splitter.split(example.words[:_WINDOW_WORDS]) for splitter in splitters]
    words = Span(0, min(each.fitting(0, _WINDOW_SUBWORDS) for each in split))
    return [each.window(words) for each in split]


def _regress(encoder: AdaptedRoberta, inputs: torch.Tensor, targets: torch.Tensor) -> None:
    """By ridge regression on standardised inputs, since a few of RoBERTa's dimensions are huge."""
    spread, mean = torch.std_mean(inputs, dim=0)
    scaled = (inputs - mean) / spread
    covariance = scaled.T @ scaled / len(scaled) + _PENALTY * torch.eye(len(mean), device=mean.device)
    matrix = torch.linalg.solve(covariance, scaled.T @ targets / len(scaled)).T / spread
    # Adam's steps are of one size whatever the weights', so the readout keeps the scale of a new one.
    size = targets.std(dim=1).mean()
    encoder.readout.weight.copy_(matrix / size)
    encoder.readout.bias.copy_((targets.mean(dim=0) - matrix @ mean) / size)
    encoder.readout_norm.weight.fill_(size)
    encoder.readout_norm.bias.fill_(targets.mean())
