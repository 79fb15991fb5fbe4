"""Telling noun phrases by the company that their words keep in a corpus, with no tagger."""

import numpy as np

from keyspan.arrays import Floats
from keyspan.corpus.counts import CorpusCounts
from keyspan.text.candidates import Candidates
from keyspan.text.kinds import Kind, Role
from keyspan.text.tokens import after, before

_WEIGHT_OF_SUFFIX = 3  # in sightings of the word itself
_VERB = 0.3  # share of sightings after "to", "we" or "is", or before an article
_MODIFIER = 0.8  # share of sightings before another content word
_FINAL = 0.05  # share of sightings before punctuation, which a participle seldom has


def noun_phrase_counts(candidates: Candidates, corpus: CorpusCounts) -> Floats:
    """How often each candidate stands in its document as a whole noun phrase."""
    tokens = candidates.tokens
    own, suffix = corpus.contexts[tokens.form], corpus.contexts[tokens.suffix]
    counts = own + _WEIGHT_OF_SUFFIX * suffix / (suffix[0] + _WEIGHT_OF_SUFFIX)
    counts[-1] += 4 * _FINAL  # a word is a noun until the corpus shows otherwise
    _, _, after_verb_cue, _, before_article, before_word, before_mark = counts / (counts[0] + 1)
    content = tokens.kind == Kind.WORD
    is_verb = (after_verb_cue + before_article > _VERB) | (after(tokens.kind) == Kind.DETERMINER)
    is_verb |= before((tokens.kind == Kind.BEFORE_VERB) & (tokens.role != Role.LINK))  # not "to"
    nominal = content & (~is_verb | tokens.joined)
    is_noun = nominal & (before_word < _MODIFIER) & (before_mark > _FINAL)
    start, last = candidates.start, candidates.stop - 1
    broken = np.cumsum(~nominal)
    whole = nominal[start] & (broken[last] == broken[start]) & is_noun[last]
    return candidates.total(whole & ~before(nominal)[start] & ~after(is_noun)[last])
