"""The training loop. Its order follows from the seed alone, so a run resumes exactly."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, islice
from math import isfinite
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from keyspan.arrays import Ints, first_places
from keyspan.document import Document
from keyspan.errors import KeyspanError, option
from keyspan.methods.base import Training
from keyspan.methods.checkpoints import Run
from keyspan.methods.encoder.network import Network
from keyspan.methods.schedule import Schedule
from keyspan.pipeline.encoder.bank import SHARPNESS, CommonPhrases, in_bytes
from keyspan.pipeline.encoder.windows import windows
from keyspan.text.labels import gold_pairs
from keyspan.text.ngrams import ngram_candidates

_ENOUGH_STEPS = 250
_BATCHES_SORTED_TOGETHER = 64
_MOST_WINDOWS = 3  # of a document: its keyphrases nearly all come early
_HEAD_RATE = 20  # times the encoder's
_BANK_WEIGHT = 0.5
_SECONDS_BETWEEN_REPORTS = 30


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
        vectors, bias = (one.detach().numpy() for one in (self.vectors, self.bias))
        return replace(self.bank, vectors=in_bytes(vectors), bias=bias)

    def loss(self, documents: Sequence[Document], training: Training) -> Tensor:
        """Summed over the documents. A phrase takes the score of its best occurrence."""
        candidates = ngram_candidates(training.analyser.tokens(documents))
        gold = gold_pairs(candidates)
        own = [one[:_MOST_WINDOWS] for one in windows(candidates, self.tokenizer, self.window)]
        ranked = sorted(
            ((at, index, one) for at, some in enumerate(own) for index, one in enumerate(some)),
            key=lambda item: -len(item[2].pieces),
        )
        best = self._tensor(np.full(len(candidates), -np.inf, np.float32))
        meanings: dict[int, Tensor] = {}
        while ranked:  # windows of like length go together, as padding costs as much as text
            longest = len(ranked[0][2].pieces)
            group = [item for item in ranked if len(item[2].pieces) > 0.85 * longest]
            ranked, members = ranked[len(group) :], [one for *_, one in group]
            pieces = pad_sequence([self._tensor(one.pieces) for one in members], True, -1)
            first, last = (
                self._tensor(
                    np.concatenate([one[at] + n * longest for n, one in enumerate(members)])
                )
                for at in (1, 2)
            )
            scores, vectors = self.network(pieces.clamp(min=0), first, last, pieces >= 0)
            owner = self._tensor(np.concatenate([one.candidate for one in members]))
            best = best.scatter_reduce(0, owner, scores.float(), "amax")
            meanings |= {
                at: one for (at, index, _), one in zip(group, vectors, strict=True) if not index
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
        for at, meaning in meanings.items():
            chosen = self._tensor(phrase[(document == at) & (phrase >= 0)])
            log_odds = SHARPNESS * (vectors @ meaning.float()) + self.bias
            loss = loss - log_odds.log_softmax(0)[chosen].sum()
        return _BANK_WEIGHT * loss

    def _tensor(self, values: Any) -> Tensor:
        return torch.as_tensor(values, device=self.network.score.bias.device)


def fit(learner: Learner, documents: Sequence[Document], training: Training, run: Run) -> int:
    """Train from the last checkpoint on, and give the number of steps."""
    options = training.options
    schedule = Schedule.of(len(documents), options, _ENOUGH_STEPS)
    learner.to("cuda" if torch.cuda.is_available() else "cpu")
    learner.train(schedule.steps > schedule.steps_an_epoch)  # one epoch needs no dropout
    body = {one for one in learner.network.encoder.parameters() if one.requires_grad}
    learning = [one for one in learner.parameters() if one.requires_grad]
    optimiser = torch.optim.Adam(
        [
            {"params": [one for one in learning if one in body], "times": 1},
            {"params": [one for one in learning if one not in body], "times": _HEAD_RATE},
        ],
        fused=True,
    )
    run.folder.mkdir(parents=True, exist_ok=True)
    curve = run.restore(learner, optimiser)
    if done := len(curve):
        training.announce(f"Resuming after step {done:,}")
    started = saved = told = time.monotonic()
    batches = _batches(documents, options["batch_size"], options["seed"])
    for step, batch in enumerate(islice(batches, done, schedule.steps), done + 1):
        torch.manual_seed(options["seed"] + step)
        loss = learner.loss(batch, training) / options["batch_size"]
        if loss.requires_grad:  # or the batch has no text
            torch.autograd.backward(loss)
        if not isfinite(loss.item() + nn.utils.clip_grad_norm_(learning, 20.0).item()):
            raise KeyspanError(
                f"The loss became NaN or infinite at step {step:,}, so training stopped. Try a "
                f"lower {option('options.learning_rate')}."
            )
        for group in optimiser.param_groups:
            group["lr"] = group["times"] * schedule.learning_rate(step)
        optimiser.step()
        optimiser.zero_grad()
        curve.append([step, schedule.learning_rate(step), round(loss.item(), 4), None])
        now = time.monotonic()
        if now - saved >= options["checkpoint_seconds"] or step == schedule.steps:
            run.save_state(learner, optimiser, curve)
            saved = time.monotonic()
        if step == done + 1 or now - told > _SECONDS_BETWEEN_REPORTS:
            told, recent = now, np.mean([one[2] for one in curve[-100:]])
            training.announce(
                schedule.progress(step, f"{recent:.3f}", (now - started) / (step - done))
            )
    learner.eval().cpu()
    return schedule.steps


def _batches(documents: Sequence[Document], size: int, seed: int) -> Iterator[list[Document]]:
    """Documents of like length, without end."""
    random = np.random.default_rng(seed)
    for _ in count():
        order = random.permutation(len(documents))
        for first in range(0, len(order), size * _BATCHES_SORTED_TOGETHER):
            members = [documents[one] for one in order[first:][: size * _BATCHES_SORTED_TOGETHER]]
            members.sort(key=lambda one: len(one.title) + len(one.text))
            for start in random.permutation(range(0, len(members), size)):
                yield members[start : start + size]
