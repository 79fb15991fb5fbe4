"""The encoder's losses, and its steps in the training loop."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, islice
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from keyspan.arrays import Ints, first_places
from keyspan.document import Document
from keyspan.pipeline.encoder.bank import SHARPNESS, CommonPhrases, in_bytes
from keyspan.pipeline.encoder.windows import windows
from keyspan.text.labels import gold_pairs
from keyspan.text.ngrams import ngram_candidates
from keyspan.training.base import Training
from keyspan.training.checkpoints import Curve, Run
from keyspan.training.encoder.network import Network
from keyspan.training.loop import Loop
from keyspan.training.schedule import Schedule

_ENOUGH_STEPS = 250
_BATCHES_SORTED_TOGETHER = 64
_MOST_WINDOWS = 3  # of a document: its keyphrases nearly all come early
_HEAD_RATE = 20  # times the encoder's
_BANK_WEIGHT = 0.5


class Learner(nn.Module):
    """The network with its losses, and with the vectors of a bank of phrases if there is one."""

    def __init__(
        self, network: Network, tokenizer: Any, window: int, bank: CommonPhrases | None
    ) -> None:
        super().__init__()
        self.network, self.tokenizer, self.window, self.bank = network, tokenizer, window, bank
        if bank:
            self.vectors = nn.Parameter(torch.tensor(bank.unit_vectors))
            self.bias = nn.Parameter(torch.tensor(bank.bias))

    def learned_bank(self) -> CommonPhrases | None:
        if not self.bank:
            return None
        vectors, bias = (tensor.detach().numpy() for tensor in (self.vectors, self.bias))
        return replace(self.bank, vectors=in_bytes(vectors), bias=bias)

    def loss(self, documents: Sequence[Document], training: Training) -> Tensor:
        """Summed over the documents. A phrase takes the score of its best occurrence."""
        candidates = ngram_candidates(training.analyser.tokens(documents))
        gold = gold_pairs(candidates)
        own = [
            window[:_MOST_WINDOWS] for window in windows(candidates, self.tokenizer, self.window)
        ]
        ranked = sorted(
            (
                (place, index, window)
                for place, some in enumerate(own)
                for index, window in enumerate(some)
            ),
            key=lambda item: -len(item[2].pieces),
        )
        best = self._tensor(np.full(len(candidates), -np.inf, np.float32))
        meanings: dict[int, Tensor] = {}
        while ranked:  # windows of like length go together, as padding costs as much as text
            longest = len(ranked[0][2].pieces)
            group = [item for item in ranked if len(item[2].pieces) > 0.85 * longest]
            ranked, members = ranked[len(group) :], [window for *_, window in group]
            pieces = pad_sequence([self._tensor(member.pieces) for member in members], True, -1)
            first, last = (
                self._tensor(
                    np.concatenate(
                        [member[column] + n * longest for n, member in enumerate(members)]
                    )
                )
                for column in (1, 2)
            )
            scores, vectors = self.network(pieces.clamp(min=0), first, last, pieces >= 0)
            owner = self._tensor(np.concatenate([member.candidate for member in members]))
            best = best.scatter_reduce(0, owner, scores.float(), "amax")
            meanings |= {
                place: vector
                for (place, index, _), vector in zip(group, vectors, strict=True)
                if not index
            }
        seen, is_gold = best.isfinite(), self._tensor(candidates.among(*gold)).float()
        loss = nn.functional.binary_cross_entropy_with_logits(
            best[seen], is_gold[seen], reduction="sum"
        )
        if self.bank:
            loss = loss + self._bank_loss(meanings, gold[0], first_places(gold[1], self.bank.keys))
        return loss

    def _bank_loss(self, meanings: dict[int, Tensor], document: Ints, phrase: Ints) -> Tensor:
        vectors, loss = nn.functional.normalize(self.vectors, dim=-1), self.bias.new_zeros(())
        for document_place, meaning in meanings.items():
            chosen = self._tensor(phrase[(document == document_place) & (phrase >= 0)])
            log_odds = SHARPNESS * (vectors @ meaning.float()) + self.bias
            loss = loss - log_odds.log_softmax(0)[chosen].sum()
        return _BANK_WEIGHT * loss

    def _tensor(self, values: Any) -> Tensor:
        return torch.as_tensor(values, device=self.network.score.bias.device)


class _EncoderLoop(Loop[list[Document]]):
    MOST_GRADIENT = 20.0

    def __init__(
        self, learner: Learner, documents: Sequence[Document], training: Training, run: Run
    ) -> None:
        body = set(learner.network.encoder.parameters())
        learning = [weights for weights in learner.parameters() if weights.requires_grad]
        groups: list[dict[str, Any]] = [
            {"params": [weights for weights in learning if weights in body]},
            {
                "params": [weights for weights in learning if weights not in body],
                "times": _HEAD_RATE,
            },
        ]
        schedule = Schedule.of(len(documents), training.options, _ENOUGH_STEPS)
        super().__init__(learner, torch.optim.Adam(groups, fused=True), schedule, run)
        self._learner, self._documents, self._training = learner, documents, training

    def batches(self, done: int) -> Iterator[list[Document]]:
        options = self.schedule.options
        return islice(_batches(self._documents, options["batch_size"], options["seed"]), done, None)

    def backward(self, step: int, batch: list[Document]) -> float:
        torch.manual_seed(self.schedule.options["seed"] + step)
        loss = self._learner.loss(batch, self._training) / self.schedule.options["batch_size"]
        if loss.requires_grad:  # or the batch has no text
            torch.autograd.backward(loss)
        return loss.item()

    def after_step(self, curve: Curve) -> None:
        if len(curve) == self.schedule.steps:  # the next stage, or the trees, may yet be stopped
            self.run.save_state(self.network, self.optimiser, curve)


def fit(learner: Learner, documents: Sequence[Document], training: Training, run: Run) -> int:
    """Train from the last checkpoint on, and return the number of steps."""
    learner.to("cuda" if torch.cuda.is_available() else "cpu")
    loop = _EncoderLoop(learner, documents, training, run)
    learner.train(loop.schedule.steps > loop.schedule.steps_an_epoch)  # one epoch needs no dropout
    run.folder.mkdir(parents=True, exist_ok=True)
    loop.train(training.announce)
    learner.eval().cpu()
    return loop.schedule.steps


def _batches(documents: Sequence[Document], size: int, seed: int) -> Iterator[list[Document]]:
    """Documents of like length, without end."""
    random = np.random.default_rng(seed)
    for _ in count():
        order = random.permutation(len(documents))
        for first in range(0, len(order), size * _BATCHES_SORTED_TOGETHER):
            members = [
                documents[index] for index in order[first:][: size * _BATCHES_SORTED_TOGETHER]
            ]
            members.sort(key=lambda document: len(document.title) + len(document.text))
            for start in random.permutation(range(0, len(members), size)):
                yield members[start : start + size]
