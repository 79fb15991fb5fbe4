"""The runs of tokens that could be keyphrases."""

import numpy as np

from keyspan.arrays import Bools, Ints, Keys, is_among
from keyspan.text.candidates import Candidates, pair_with_document
from keyspan.text.language import Kind
from keyspan.text.tokens import Tokens, after, before
from keyspan.text.words import Role

LONGEST = 5


def ngram_candidates(tokens: Tokens, allowed: Bools | None = None) -> Candidates:
    allowed = tokens.analyser.phrase_like(tokens) if allowed is None else allowed
    return Candidates(tokens, *ngrams(tokens, allowed))


def ngrams(tokens: Tokens, allowed: Bools) -> tuple[Ints, Ints, Keys]:
    """The start, stop and key of each n-gram that `allowed` marks, as `phrase_like` does."""
    places = np.flatnonzero(allowed)
    extra = places // len(tokens)
    places = np.sort((places - extra * len(tokens)) << 3 | extra)
    start, extra = places >> 3, places & 7
    keys = ngram_keys(tokens, len(allowed)).take(extra * len(tokens) + start)
    return start, start + extra + 1, keys


def ngram_keys(tokens: Tokens, longest: int = LONGEST) -> Keys:
    """Shape (longest, tokens): in row `n`, the key of the `n + 1` tokens from there."""
    keys = np.empty((longest, len(tokens)), np.uint64)
    keys[0] = tokens.key ^ tokens.sense
    key, scale = (np.resize(one, len(tokens) + longest) for one in (keys[0], tokens.scale))
    for n in range(1, longest):
        np.multiply(keys[n - 1], scale[n : n + len(tokens)], out=keys[n])
        keys[n] += key[n : n + len(tokens)]
    return keys


def is_in_text(tokens: Tokens, documents: Ints, keys: Keys) -> Bools:
    """Whether each phrase stands in its document, even where it is no candidate."""
    unbroken = np.logical_and.accumulate([np.roll(tokens.is_word, -n) for n in range(LONGEST)])
    in_text = pair_with_document(tokens.document, ngram_keys(tokens))[unbroken]
    return is_among(pair_with_document(documents, keys), in_text)


def phrase_like(tokens: Tokens) -> Bools:
    """Shape (LONGEST, tokens): in row `n`, whether `n + 1` tokens from there make a phrase."""
    kind, role, joined = tokens.kind, tokens.role, tokens.joined
    content = kind == Kind.WORD
    of = role == Role.OF
    in_compound = (joined | after(joined)) & (kind < Kind.DROPPED)
    negation = (kind == Kind.NEGATION) & after(content)
    out_of = (role == Role.PARTICLE) & after(of) & np.roll(content, -2)
    particle = (role == Role.PARTICLE) & before(role == Role.PHRASAL_VERB) & ~out_of
    bound = joined | particle | before(negation)  # may not be parted from the token before
    bound |= np.roll(out_of, 2) & ~after(content)

    may_start = (content | negation | out_of | in_compound) & ~bound
    may_end = (content | particle | (kind == Kind.NUMBER) | in_compound) & ~after(bound)
    free = content | particle | in_compound | (kind == Kind.NUMBER)
    link = (of | (role == Role.LINK)) & ~in_compound

    allowed = np.zeros((LONGEST, len(tokens)), bool)
    allowed[0] = may_start & may_end & content & (role != Role.LETTER)
    unbroken, has_content = may_start, content
    links = np.zeros(len(tokens), np.int8)
    loose_link = np.zeros(len(tokens), bool)
    for n in range(1, LONGEST):
        unbroken = unbroken & np.roll(free | link, -n)
        has_content = has_content | np.roll(content, -n)
        links += np.roll(link, -n)
        loose_link |= np.roll(link & ~of, -n)
        # One link at most: "of" in up to four words, any other only between two.
        linked_well = (links == 0) | (links == 1) & (n < 4) & (~loose_link | (n < 3))
        allowed[n] = unbroken & np.roll(may_end, -n) & has_content & linked_well
    return allowed
