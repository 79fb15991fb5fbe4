"""The protocol of SemEval-2010: micro averages against all gold phrases, absent ones too."""

from collections.abc import Sequence

import regex

from keyspan.arrays import Array, Floats
from keyspan.document import Document, Keyphrase
from keyspan.evaluation.measures import ratio, with_f1
from keyspan.evaluation.stems import Stems, stemmer, stems, words_only

_CUTS = (3, 5, 10, 15)
_SEPARATOR = regex.compile(r"[\s/]+")


def count(document: Document, predicted: Sequence[Keyphrase], language: str) -> list[float]:
    """The number of gold phrases, then the phrases given and the right ones at each cut."""
    gold = _gold(document, language)
    official = document.stemmed_alternatives is not None
    guesses: dict[Stems, Stems] = {}
    for guess in predicted:
        if plain := words_only(stems(guess.phrase, language)):
            guesses.setdefault(plain, _official(guess.phrase, language) if official else plain)

    row: list[float] = [len(gold)]
    hits = []
    for form in list(guesses.values())[: _CUTS[-1]]:
        match = next((forms for forms in gold if form in forms), None)
        hits.append(match is not None)
        if match is not None:
            gold.remove(match)
    for cut in _CUTS:
        row += [len(hits[:cut]), sum(hits[:cut])]
    return row


def measure(means: Floats) -> dict[str, Array]:
    scores: dict[str, Array] = {}
    for cut, given, right in zip(_CUTS, means[1::2], means[2::2], strict=True):
        scores |= with_f1(f"{{}}@{cut}", ratio(right, given), ratio(right, means[0]))
    return scores


def _gold(document: Document, language: str) -> list[set[Stems]]:
    """The accepted forms of each gold phrase."""
    if document.stemmed_alternatives is not None:
        return [
            {tuple(_SEPARATOR.split(form.strip())) for form in forms}
            for forms in document.stemmed_alternatives
        ]
    phrases = {words_only(stems(phrase, language)) for phrase in document.keyphrases or ()}
    return [{phrase} for phrase in phrases if phrase]


def _official(phrase: str, language: str) -> Stems:
    """A phrase as SemEval's stemmed gold spells it: a hyphenated word is stemmed as one."""
    return tuple(map(stemmer(language), _SEPARATOR.split(phrase.lower().strip())))
