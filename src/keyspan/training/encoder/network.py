"""The encoder in PyTorch, with a head that scores spans and one that gives a text's meaning."""

from typing import Any

import torch
from torch import Tensor, nn

from keyspan.pipeline.encoder.scorer import MEANING

_HIDDEN = 128
_SIZES = 12  # pieces, up to which spans are told apart by their length
_RARITY = -4.0  # the log odds of any candidate, before training


class Network(nn.Module):
    """A span is its first, last and mean piece, its two neighbours, and the window's mean."""

    def __init__(self, encoder: Any) -> None:
        super().__init__()
        width = encoder.config.hidden_size
        self.encoder = encoder
        self.of_piece = nn.Linear(width, 5 * _HIDDEN, bias=False)
        self.of_window = nn.Linear(width, 2 * _HIDDEN)
        self.of_size = nn.Embedding(_SIZES, _HIDDEN, _weight=torch.zeros(_SIZES, _HIDDEN))
        self.score = nn.Linear(_HIDDEN, 1)
        self.meaning = nn.Linear(width, MEANING)
        nn.init.constant_(self.score.bias, _RARITY)

    def freeze(self, layers: int) -> None:
        """Keep the embeddings and the lowest layers as they are, and spare their gradients."""
        stack = next(
            module for module in self.encoder.modules() if isinstance(module, nn.ModuleList)
        )
        self.encoder.requires_grad_(False)
        stack[min(layers, len(stack) - 1) :].requires_grad_(True)

    def forward(
        self, pieces: Tensor, first: Tensor, last: Tensor, mask: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """Each span's log odds, and each window's meaning as a unit vector.

        `pieces` has the shape (windows, length), and `first` and `last` count through all of it.
        """
        states = self.encoder(input_ids=pieces, attention_mask=mask).last_hidden_state
        mean = mean_state(states, mask)
        start, end, inside, left, right = self.of_piece(states).split(_HIDDEN, dim=-1)
        totals = inside.cumsum(1).flatten(0, 1)
        size = last - first + 1
        span = (totals[last] - totals[first - 1]) / size[:, None]
        topic, gate = self.of_window(mean)[first // pieces.shape[1]].split(_HIDDEN, dim=-1)
        hidden = start.flatten(0, 1)[first] + end.flatten(0, 1)[last] + span * (1 + gate) + topic
        hidden = hidden + left.flatten(0, 1)[first - 1] + right.flatten(0, 1)[last + 1]
        hidden = hidden + self.of_size(size.clamp(max=_SIZES) - 1)
        scores = self.score(nn.functional.gelu(hidden))[:, 0]
        return scores, nn.functional.normalize(self.meaning(mean), dim=-1)


def mean_state(states: Tensor, mask: Tensor | None) -> Tensor:
    if mask is None:
        return states.mean(1)
    return (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
