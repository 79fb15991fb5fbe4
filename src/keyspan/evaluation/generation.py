"""The protocol of the keyphrase generation literature (Chan et al. 2019)."""

from collections.abc import Iterable, Sequence

from keyspan.arrays import Array, Floats
from keyspan.document import Document, Keyphrase
from keyspan.evaluation.measures import with_f1
from keyspan.evaluation.stems import Stems, stems

_CUT = 5
_INVALID = {"<unk>", ",", "."}
_NAMES = [f"{kind}_{{}}@{cut}" for kind in ("present", "absent") for cut in (_CUT, "M")]


def count(document: Document, predicted: Sequence[Keyphrase], language: str) -> list[float]:
    """Precision and recall for present and absent phrases, at 5 and at M."""
    # The bar keeps a phrase from running over the end of the title.
    source = _spaced((*stems(document.title, language), "|", *stems(document.text, language)))
    gold = _distinct(stems(phrase, language) for phrase in document.keyphrases or ())
    guesses = [(stems(guess.phrase, language), guess.selected) for guess in predicted]
    guesses = [guess for guess in guesses if _INVALID.isdisjoint(guess[0])]
    ranked = _distinct(phrase for phrase, _ in guesses)
    selected = _distinct(phrase for phrase, is_selected in guesses if is_selected)

    row = []
    for present in (True, False):
        wanted, top, chosen = (
            [phrase for phrase in phrases if (_spaced(phrase) in source) == present]
            for phrases in (gold, ranked, selected)
        )
        for given, divisor in ((top[:_CUT], _CUT), (chosen, len(chosen))):
            right = len(set(given).intersection(wanted))
            row += [right / max(divisor, 1), right / max(len(wanted), 1)]
    return row


def measure(means: Floats) -> dict[str, Array]:
    scores: dict[str, Array] = {}
    for name, precision, recall in zip(_NAMES, means[::2], means[1::2], strict=True):
        scores |= with_f1(name, precision, recall)
    return scores


def _distinct(phrases: Iterable[Stems]) -> list[Stems]:
    return [phrase for phrase in dict.fromkeys(phrases) if phrase]


def _spaced(tokens: Stems) -> str:
    return f" {' '.join(tokens)} "
