"""Which words misspell or abbreviate a term of the same corpus.

The weights were chosen on the even lines of MaintNorm.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np
from rapidfuzz.distance import OSA, LCSseq

from keyspan.terms.lexicon import Lexicon
from keyspan.terms.likeness import likeness
from keyspan.terms.lookalikes import lookalikes, phrase_forms

Phrase = tuple[int, ...]  # rows of the lexicon
Link = tuple[float, int, Phrase]  # the log odds that a word stands for a term

_MOST_WORDS = 30_000
_MOST_TERMS = 10_000
_EVERYDAY = 30  # uses in a million words, above which a word stands for no other
_IN_DICTIONARY = 0.04
_FREQUENT = 300  # sightings, past which more make a term no likelier
_MARKS = re.compile(r"[^\w+#]|_")
_INNER_VOWELS = re.compile(r"(?<=.)[aeiou]")


def find_variants(lexicon: Lexicon) -> dict[int, Phrase]:
    """For each stem that is a variant, the words that it stands for, none of them a variant."""
    letters = [letters_of(word) for word in lexicon.words]
    frequent = [row for row in np.argsort(-lexicon.count, kind="stable").tolist() if letters[row]]
    usual = set(lexicon.usual().values())
    words = [
        row
        for row in frequent
        if row in usual and lexicon.ordinary[row] < _EVERYDAY and len(letters[row]) > 1
    ][:_MOST_WORDS]
    terms = [row for row in frequent if _is_spelled_out(lexicon, row)][:_MOST_TERMS]
    stem = lexicon.stem.tolist()
    links = [*_word_links(lexicon, letters, words, terms), *_slash_links(letters, words)]
    into = {variant: stem[term] for variant, (term,) in _followed_to_the_end(links, stem).items()}
    links += _phrase_links(lexicon, lexicon.merged(into), letters, words)
    return _followed_to_the_end(links, stem)


def find_typos_of_one_stem(lexicon: Lexicon) -> dict[str, str]:
    """Return the non-words that nearly spell a commoner word of their stem, as "replac" does."""
    usual, known = lexicon.usual(), lexicon.ordinary > _IN_DICTIONARY
    pairs = (
        (word, lexicon.words[full])
        for row, word in enumerate(lexicon.words)
        if known[full := usual[lexicon.stem[row]]] and not known[row]
    )
    return {
        word: full for word, full in pairs if full.startswith(word) or OSA.distance(word, full) == 1
    }


def letters_of(text: str) -> str:
    return _MARKS.sub("", text)


def _is_spelled_out(lexicon: Lexicon, row: int) -> bool:
    word, known = lexicon.words[row], lexicon.ordinary[row] > _IN_DICTIONARY
    return word.isalpha() and len(word) >= (3 if known else 4)


def _word_links(
    lexicon: Lexicon, letters: Sequence[str], words: list[int], terms: list[int]
) -> Iterator[Link]:
    pairs = lookalikes([letters[row] for row in words], [letters[row] for row in terms])
    word, term = np.array(words, int)[pairs[:, 0]], np.array(terms, int)[pairs[:, 1]]
    stem, count = lexicon.stem, np.minimum(lexicon.count, _FREQUENT)
    known = lexicon.ordinary > _IN_DICTIONARY
    odds = (
        0.85 * likeness(lexicon.follows, stem[word], stem[term], stem[term])
        + 0.35 * np.log(count[term])
        - 0.7 * np.log1p(lexicon.ordinary[word])
        - 0.55 * known[term]
        - 1.0 * ~known[term] * np.log1p(count[word] / count[term] / 3)
        - lexicon.prose * (3 + 3 * known[word])  # edited text has few typos, and more near words
        - 8.3
    )
    for by_use, short_form, other in zip(odds.tolist(), word.tolist(), term.tolist(), strict=True):
        if stem[short_form] != stem[other]:
            by_letters = _spelling_odds(
                letters[short_form], letters[other], known[short_form], count[short_form]
            )
            yield by_use + by_letters, short_form, (other,)


def _spelling_odds(word: str, term: str, known: bool, count: int) -> float:
    odds = 3.0 * np.log(len(word)) + 2.3 * (word[0] == term[0])
    if len(word) > 4:
        odds += -2.0 if known else 0.95 * (OSA.distance(word, term) < 2)
    odds += 2.25 if term.startswith(word) else -1.3 * known
    if LCSseq.similarity(word, term) == len(word):
        skeleton = word[-1] == term[-1] or _INNER_VOWELS.sub("", term).startswith(word)
        odds += 1.15 * (skeleton and not term.startswith(word))
        odds += 0.7 * (not _INNER_VOWELS.search(word))
        odds += 0.25 * (len(word) <= 4) * np.log(min(count, 100))
    return odds


def _phrase_links(
    lexicon: Lexicon, merged: Lexicon, letters: Sequence[str], words: list[int]
) -> Iterator[Link]:
    spelled: dict[str, list[int]] = defaultdict(list)
    for row in words:
        if lexicon.ordinary[row] <= _IN_DICTIONARY or len(letters[row]) > 5:
            spelled[letters[row]].append(row)
    found = [
        (row, phrase, count)
        for phrase, count in merged.phrases()
        for form in sorted(phrase_forms([letters[word] for word in phrase]))
        for row in spelled.get(form, ())
        if all(len(letters[word]) > 1 for word in phrase[1:]) and row not in phrase
    ]
    ends = np.array([(row, phrase[0], phrase[-1]) for row, phrase, _ in found], int).reshape(-1, 3)
    alike = likeness(merged.follows + lexicon.follows, *lexicon.stem[ends].T)
    for (row, phrase, count), fit in zip(found, alike.tolist(), strict=True):
        size, whole = len(letters[row]), sum(len(letters[word]) for word in phrase)
        odds = 1.5 * fit + 0.35 * np.log(min(count, _FREQUENT)) + 1.0 * ("/" in lexicon.words[row])
        odds += 0.6 * min(size, 8) + 4.0 * (size == whole) - 3.0 - lexicon.prose
        yield odds - 0.5 * np.log1p(lexicon.count[row] / count / 10), row, phrase


def _slash_links(letters: Sequence[str], words: list[int]) -> Iterator[Link]:
    """Both l/h and lh mean one thing, even where the corpus never spells either out."""
    first: dict[str, int] = {}
    for row in words:
        if (other := first.setdefault(letters[row], row)) != row:
            yield np.inf, row, (other,)


def _followed_to_the_end(links: Iterable[Link], stem: list[int]) -> dict[int, Phrase]:
    """Each word takes its likeliest link that closes no circle."""
    chosen: dict[int, Phrase] = {}

    def parts(phrase: Phrase) -> Phrase:
        return tuple(
            part
            for row in phrase
            for part in (parts(chosen[stem[row]]) if stem[row] in chosen else (row,))
        )

    for _, word, term in sorted((link for link in links if link[0] > 0), reverse=True):
        if stem[word] not in chosen and all(stem[row] != stem[word] for row in parts(term)):
            chosen[stem[word]] = term
    return {variant: parts(term) for variant, term in chosen.items()}
