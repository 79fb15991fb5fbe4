"""The protocol of Maui's test mode, which the Maui rows of Dima and Massey use."""

from collections.abc import Sequence

from keyspan.arrays import Array, Floats
from keyspan.document import Document, Keyphrase
from keyspan.evaluation.measures import with_f1
from keyspan.evaluation.stems import Stems, split, stemmer, words_only
from keyspan.text.lang import get_language

_CUT = 10


def count(document: Document, predicted: Sequence[Keyphrase], language: str) -> list[float]:
    """Precision and recall of the top ten."""
    gold = {_pseudo_phrase(phrase, language) for phrase in document.keyphrases or ()} - {()}
    forms = dict.fromkeys(_pseudo_phrase(guess.phrase, language) for guess in predicted)
    given = [form for form in forms if form][:_CUT]
    right = len(gold.intersection(given))
    return [right / max(len(given), 1), right / max(len(gold), 1)]


def measure(means: Floats) -> dict[str, Array]:
    return with_f1("{}", means[0], means[1])


def _pseudo_phrase(phrase: str, language: str) -> Stems:
    """The sorted stems without stop words, so "quality of service" is "service quality"."""
    stop_words = get_language(language).stop_words
    words = (word for word in words_only(split(phrase)) if word not in stop_words)
    return tuple(sorted(map(stemmer(language), words)))
