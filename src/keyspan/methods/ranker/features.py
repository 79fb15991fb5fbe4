"""What a document and the corpus say about each candidate, before any label is seen."""

import numpy as np

from keyspan.corpus.counts import CorpusCounts
from keyspan.corpus.table import short_keys
from keyspan.text.candidates import Candidates
from keyspan.text.language import Kind
from keyspan.text.tokens import Array, after, before
from keyspan.text.words import Case

# Trees find features by their order: raise it whenever one is added, moved or redefined.
FEATURES_VERSION = 1
_OPENING_WORDS = 250  # about a title and an abstract
_CONTEXTS = ("determined", "verbal", "modified", "takes_object", "modifies", "ends_clause")

Features = dict[str, Array]


def describe(candidates: Candidates, corpus: CorpusCounts) -> Array:
    """One row for each feature, one column for each candidate."""
    word_count = candidates.stem_total(np.ones(len(candidates.tokens)))
    named = {
        **_places(candidates),
        **_edges(candidates),
        **_spelling(candidates),
        **_word_use(candidates, word_count),
        **_rarity(candidates, word_count, corpus),
        **_word_classes(candidates, corpus),
    }
    return np.array(list(named.values()), np.float32)


def _places(candidates: Candidates) -> Features:
    tokens, count = candidates.tokens, candidates.count
    length = tokens.lengths[candidates.document]
    position = tokens.position[candidates.start]
    first, last = position[candidates.first], position[candidates.first + count - 1]
    in_text = np.where(tokens.in_title[candidates.start], -1e9, -position)
    return {
        "document_length": length,
        "titled": (tokens.per_document(tokens.in_title & tokens.is_word) > 0)[candidates.document],
        "count": count,
        "count_share": count / length,
        "count_against_best": count / candidates.best_in_document(count),
        "opening_count": candidates.total(position < _OPENING_WORDS),
        "first_position": first,
        "first_share": first / length,
        "first_in_text": -candidates.most(in_text),
        "last_share": last / length,
        "spread": (last - first) / length,
        "first_sentence": tokens.sentence[candidates.head],
    }


def _edges(candidates: Candidates) -> Features:
    tokens, count = candidates.tokens, candidates.count
    start, stop = candidates.start, candidates.stop
    left, right = tokens.kind[start - 1], tokens.kind[stop]
    size = stop - start
    counts = np.append(count, 0)
    whole = candidates.total(candidates.whole)
    listed = (tokens.kind == Kind.COMMA) | (tokens.kind == Kind.CONJUNCTION)
    bracketed = (left == Kind.OPENING) & (right == Kind.CLOSING)
    acronym = (tokens.kind == Kind.OPENING) & np.roll(tokens.kind == Kind.CLOSING, -2)
    acronym &= after(tokens.kind) == Kind.WORD
    defines = acronym[stop] & (after(tokens.initial)[stop] == tokens.initial[start])
    letter_a_word = after(tokens.end - tokens.start)[stop] == size
    return {
        "free_left": candidates.mean(left != Kind.WORD),
        "free_right": candidates.mean(right != Kind.WORD),
        "whole_share": whole / count,
        "whole_count": whole,
        "ends_clause": candidates.mean(right >= Kind.COMMA),
        "after_determiner": candidates.mean(left == Kind.DETERMINER),
        "after_preposition": candidates.mean(left == Kind.PREPOSITION),
        "after_verb_cue": candidates.mean((left == Kind.BEFORE_VERB) | (left == Kind.AUXILIARY)),
        "before_determiner": candidates.mean(right == Kind.DETERMINER),
        "first_left": left[candidates.first],
        "first_right": right[candidates.first],
        "listed": candidates.most(listed[start - 1].astype(np.int8) + listed[stop]),
        "longer_left": candidates.most(counts[candidates.grid[size + 1, start - 1]]) / count,
        "longer_right": candidates.most(counts[candidates.grid[size + 1, start]]) / count,
        "bracketed": candidates.most(bracketed),
        "defines_acronym": candidates.most(defines * (1 + letter_a_word)),
    }


def _spelling(candidates: Candidates) -> Features:
    tokens, start, last = candidates.tokens, candidates.start, candidates.stop - 1
    cased = tokens.cased[candidates.document]
    telling = ~tokens.in_title[start] & (tokens.kind[start - 1] < Kind.FULL_STOP)
    capitals = (tokens.case[start] != Case.LOWER) & (tokens.case[last] != Case.LOWER)
    chances = candidates.total(telling)
    letters = tokens.end - tokens.start
    return {
        "size": candidates.size,
        "letters": candidates.word_sum(letters),
        "shortest_word": letters[candidates.words].min(axis=0),
        "last_word_letters": letters[candidates.tail],
        "stop_words": candidates.word_sum(tokens.kind > Kind.NUMBER),
        "digits": candidates.word_sum(tokens.has_digit),
        "hyphens": candidates.word_sum(tokens.joined),
        "capitalised": np.where(
            cased & (chances > 0), candidates.total(capitals & telling) / np.maximum(chances, 1), -1
        ),
        "acronyms": np.where(cased, candidates.word_sum(tokens.case >= Case.MIXED), -1),
    }


def _word_use(candidates: Candidates, word_count: Array) -> Features:
    tokens, count = candidates.tokens, candidates.count
    content = word_count > 0
    content_words = candidates.word_sum(content)
    commonest = candidates.best_in_document(count)
    early = candidates.stem_total(1 / (tokens.position + 10))
    # One step of a walk over adjacent words: a word is central if frequent words stand by it.
    central = candidates.stem_total(before(word_count) + after(word_count))
    central = candidates.word_sum(central) / content_words
    early = candidates.word_sum(early)
    in_lead = candidates.stem_total(tokens.sentence == 0) > 0
    least = np.where(content, word_count, np.inf)[candidates.words].min(axis=0)
    return {
        "word_count_least": least / commonest,
        "word_count_mean": candidates.word_sum(word_count) / content_words / commonest,
        "share_of_first_word": count / np.maximum(word_count[candidates.head], 1),
        "share_of_last_word": count / np.maximum(word_count[candidates.tail], 1),
        "words_in_lead": candidates.word_sum(in_lead) / content_words,
        "early_words": early / candidates.best_in_document(early),
        "centrality": central / np.maximum(candidates.best_in_document(central), 1),
    }


def _rarity(candidates: Candidates, word_count: Array, corpus: CorpusCounts) -> Features:
    content = word_count > 0
    seen, whole, repeated, leading = corpus.phrases[short_keys(candidates.key)]
    word_seen, _, word_repeated, word_leading = corpus.phrases[short_keys(candidates.tokens.key)]
    idf, word_idf = corpus.idf(seen), corpus.idf(word_seen) * content
    content_words = candidates.word_sum(content)
    tfidf = candidates.count * idf
    weight = candidates.word_sum(word_count * word_idf) / content_words
    topical = (word_leading + 0.3) / (word_seen + 2) * content
    bursty = (word_repeated + 0.5) / (word_seen + 2) * content
    size, head, padded = candidates.size, candidates.head, np.append(seen, -1)
    longer = (
        padded[candidates.grid[candidates.stop - candidates.start + 1, start]]
        for start in (candidates.start - 1, candidates.start)
    )
    return {
        "idf": idf,
        "tfidf": tfidf / candidates.best_in_document(tfidf),
        "word_tfidf": weight / candidates.best_in_document(weight),
        "word_idf_mean": candidates.word_sum(word_idf) / content_words,
        "word_idf_most": word_idf[candidates.words].max(axis=0),
        "word_idf_first": word_idf[head],
        "word_idf_last": word_idf[candidates.tail],
        "lift": candidates.word_sum(word_idf) - idf,
        "corpus_share_of_start": (seen + 0.1) / (padded[candidates.grid[size - 1, head]] + 2),
        "corpus_share_of_end": (seen + 0.1) / (padded[candidates.grid[size - 1, head + 1]] + 2),
        "corpus_longer": (candidates.mean(np.maximum(*longer)) + 1) / (seen + 2),
        "corpus_whole": (whole + 0.3) / (seen + 1),
        "corpus_repeated": (repeated + 0.2) / (seen + 2),
        "corpus_leading": (leading + 0.3) / (seen + 2),
        "word_leading_mean": candidates.word_sum(topical) / content_words,
        "word_repeated_mean": candidates.word_sum(bursty) / content_words,
        "word_repeated_first": bursty[head],
        "word_repeated_last": bursty[candidates.tail],
    }


def _word_classes(candidates: Candidates, corpus: CorpusCounts) -> Features:
    tokens = candidates.tokens
    by_suffix, by_form = corpus.contexts[tokens.suffix], corpus.contexts[tokens.form]
    guess = (by_suffix[1:] + 0.2) / (by_suffix[0] + 1)
    shares = np.where(tokens.kind == Kind.WORD, (by_form[1:] + 3 * guess) / (by_form[0] + 3), -1)
    places = {
        "first": candidates.head,
        "last": candidates.tail,
        "before": candidates.head - 1,
        "after": candidates.tail + 1,
    }
    features = {
        f"{place}_word_{context}": share[token]
        for place, token in places.items()
        for context, share in zip(_CONTEXTS, shares, strict=True)
    }
    verbal = shares[_CONTEXTS.index("verbal")] + shares[_CONTEXTS.index("takes_object")]
    return features | {"most_verbal_word": verbal[candidates.words].max(axis=0)}
