"""The ways in which a corpus spells each term, and which of them names it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from unicodedata import normalize

import numpy as np

from keyspan.arrays import Keys, is_among
from keyspan.corpus.table import Table
from keyspan.document import Document
from keyspan.terms.grouping import Grouping
from keyspan.text.analyser import Analyser
from keyspan.text.candidates import pair_with_document
from keyspan.text.ngrams import ngram_candidates
from keyspan.text.words import BASE, fold

# The hash of a spelling, its term's key, its count, its altered words, and one place of it.
Sighting = tuple[int, int, int, int, int, bool, int, int]
Sightings = tuple[list[Sighting], Table]  # with each term's number of documents


@dataclass
class Spelling:
    text: str
    altered: int  # words that are abbreviated or misspelled
    count: int = 0


def find_spellings(documents: Sequence[Document], grouping: Grouping, keys: Keys) -> Sightings:
    """The distinct spellings, in one batch, of the terms with these keys."""
    candidates = ngram_candidates(grouping.analyser.tokens(documents))
    tokens = candidates.tokens
    term, altered = grouping.of_candidates(candidates)
    is_term = is_among(term, keys)
    once = np.unique(pair_with_document(candidates.document, term)[is_term], return_index=True)[1]
    counts = Table.count(term[is_term][once], [np.ones(len(once))])
    wanted = candidates.occurrences(np.flatnonzero(is_term))
    start, stop, owner = candidates.start[wanted], candidates.stop[wanted], candidates.owner[wanted]
    hashes = np.zeros(len(start), np.uint64)
    for n in range(candidates.longest):
        form = tokens.form[np.minimum(start + n, stop - 1)]
        hashes = np.where(start + n < stop, hashes * np.uint64(BASE) + form, hashes)
    hashes, at, count = np.unique(hashes, return_index=True, return_counts=True)
    first, last, owner = start[at], stop[at] - 1, owner[at]
    place = (tokens.document[first], tokens.in_title[first], tokens.start[first], tokens.end[last])
    columns = (hashes, term[owner], count, altered[owner], *place)
    return list(zip(*(column.tolist() for column in columns), strict=True)), counts


def count_spellings(
    batches: Iterable[tuple[Sequence[Document], Sightings]], analyser: Analyser
) -> tuple[dict[int, list[Spelling]], Counter[int]]:
    """Each term's spellings, and its number of documents."""
    seen: dict[int, Spelling] = {}
    by_term: dict[int, list[Spelling]] = defaultdict(list)
    having: Counter[int] = Counter()
    for documents, (sightings, counts) in batches:
        having.update(dict(zip(counts.keys.tolist(), counts.counts[:, 0].tolist(), strict=True)))
        for spelling, term, count, altered, index, in_title, start, end in sightings:
            if spelling not in seen:
                field = documents[index].title if in_title else documents[index].text
                seen[spelling] = Spelling(_lower_case(analyser.spelling(field[start:end])), altered)
                by_term[term].append(seen[spelling])
            seen[spelling].count += count
    return by_term, having


def _lower_case(text: str) -> str:
    """Folding would turn "ß" into "ss", and "½" into three characters."""
    if text.isascii():
        return text.lower()
    return "".join(one if one in "ßς½¼¾" else fold(one) for one in normalize("NFC", text))


def name_and_variants(spellings: Sequence[Spelling]) -> tuple[str, tuple[str, ...]]:
    """The name is the commonest spelling that is written out, in the singular if that occurs."""
    texts = [one.text for one in sorted(spellings, key=lambda one: (-one.count, one.text))]
    name = min(spellings, key=lambda one: (one.altered, -one.count, one.text)).text
    singulars = (name.removesuffix("s"), name.removesuffix("es"), name.removesuffix("ies") + "y")
    name = next((one for one in singulars if one in texts), name)
    return name, tuple(text for text in dict.fromkeys(texts) if text != name)
