"""The runs of up to six tokens that could be terms."""

import numpy as np

from keyspan.arrays import Bools, distinct, is_among
from keyspan.text.candidates import pair_with_document
from keyspan.text.context import tight_marks
from keyspan.text.folding import form_of
from keyspan.text.kinds import Case, Kind, Role
from keyspan.text.lang import get_language
from keyspan.text.tokens import Tokens, after, before, ngram_keys

LONGEST = 6
_EARLY_WORDS = 1000  # in a long text, most runs that come later occur once
_RUNS_A_MENTION = 1000  # the more distinct runs a text has, the more mentions a later one needs
_LATE_MENTIONS = (2, 5)  # the least and the most
_ELEMENTS = np.array([form_of(symbol) for symbol in ("am", "as", "at", "be", "he", "in")])


def term_like(tokens: Tokens) -> Bools:
    """Shape (LONGEST, tokens): in row `n`, whether `n + 1` tokens from there make a term."""
    kind, role, joined = tokens.kind, tokens.role, tokens.joined
    content, number = kind == Kind.WORD, kind == Kind.NUMBER
    of, is_stop_word = role == Role.OF, kind > Kind.NUMBER
    in_compound = (joined | after(joined)) & tokens.is_word
    negation = (kind == Kind.NEGATION) & after(content)
    is_particle = role == Role.PARTICLE
    out_of = is_particle & after(of) & np.roll(content, -2)
    particle = is_particle & before(role == Role.PHRASAL_VERB) & ~out_of
    bound = tokens.bound | particle | before(negation)  # may not be parted from the token before
    bound |= np.roll(out_of, 2) & ~after(content)
    symbol = (tokens.case == Case.CAPITAL) & (tokens.length == 2)
    symbol[symbol] = is_among(tokens.form[symbol], _ELEMENTS)
    opens = (role == Role.OPENS_TERM) | is_particle | symbol
    opens = opens & after(content) | after(role == Role.LATIN) & tokens.is_word
    closes = (role == Role.CLOSES_TERM) | is_particle | symbol | (role == Role.LETTER)
    closes &= before(content) & ~after(content)
    language = get_language(tokens.language)
    is_romance = language.CHAINS_LINKS
    if not language.HAS_TAGGER:
        unsure = (role == Role.MAY_BE_CONTENT) & ~content
        opens, closes = (
            unsure & after(content),
            (unsure | (role == Role.LETTER) & ~is_stop_word) & before(content),
        )
    # "graphene" is a term in "graphene-based", where "real" is none in "real-time".
    cut = joined & ~after(joined) & (role == Role.PARTICIPLE)

    may_start = (content | negation | out_of | in_compound | opens) & ~joined
    may_start &= ~bound | (role == Role.LETTER)  # "T cells" stands in "regulatory T cells"
    may_end = (content | particle | number & before(content) | in_compound | closes) & ~after(
        bound | joined & ~cut
    )
    free = content | particle | in_compound | number
    article = kind == Kind.DETERMINER if is_romance else tokens.form == form_of("the")
    the = article & before(kind == Kind.PREPOSITION) & ~free
    acronyms = before(tokens.case >= Case.MIXED) & after(tokens.case >= Case.MIXED)
    acronyms &= tokens.cased[tokens.document]
    mark = tight_marks(tokens) & ((kind != Kind.COLON) | acronyms)
    link = (of | (role == Role.LINK) | (kind == Kind.PREPOSITION) | opens | mark) & ~free
    usual_link = of | (role == Role.LINK) | mark & acronyms
    is_rare = link & ~usual_link | the
    if is_romance:  # its terms are chains: "traitement de la parole"
        is_rare = link & (kind != Kind.PREPOSITION)

    allowed = np.zeros((LONGEST, len(tokens)), bool)
    doubtful = np.zeros_like(allowed)
    allowed[0] = may_start & may_end & content & (role != Role.LETTER)
    unbroken, has_content = may_start, content | in_compound & (role == Role.CLOSES_TERM)
    links = np.zeros(len(tokens), np.int8)
    loose_link, rare_link = np.zeros((2, len(tokens)), bool)
    for n in range(1, LONGEST):
        has_content = has_content | np.roll(content, -n)
        allowed[n] = unbroken & np.roll(may_end, -n) & has_content & (links <= 1 + is_romance)
        doubtful[n] = allowed[n] & (rare_link | loose_link & (n > 2) | (n > 3 + is_romance))
        unbroken = unbroken & np.roll(free | link | the, -n)
        links += np.roll(link, -n)
        loose_link |= np.roll(link & ~of, -n)
        rare_link |= np.roll(is_rare, -n)
    return _with_evidence(tokens, allowed, doubtful)


def _with_evidence(tokens: Tokens, allowed: Bools, doubtful: Bools) -> Bools:
    """A doubtful run must be repeated, defined or set apart; a late one frequent or defined."""
    defined = np.zeros_like(allowed)
    for forms in tokens.abbreviations:
        for first, stop in forms:
            if stop - first <= LONGEST:
                defined[stop - first - 1, first] = True
    in_long_text = (tokens.lengths > _EARLY_WORDS)[tokens.document]
    places = np.flatnonzero(doubtful | defined | allowed & in_long_text)
    extra, start = np.divmod(places, len(tokens))
    keys = ngram_keys(tokens, LONGEST).take(places)
    example, phrase = distinct(pair_with_document(tokens.document[start], keys))
    is_early = tokens.position[start] <= _EARLY_WORDS
    document = tokens.document[start[example]]
    needed = np.clip(np.bincount(document) // _RUNS_A_MENTION, *_LATE_MENTIONS)[document]
    likely = np.bincount(phrase) >= np.where(np.bincount(phrase, is_early), 2, needed)
    likely[phrase[defined.take(places)]] = True

    early = np.flatnonzero(~likely[phrase] & is_early)
    start, stop = start[early], start[early] + extra[early] + 1
    is_word = tokens.kind == Kind.WORD
    words_before = np.append(0, np.cumsum(is_word | tokens.joined))
    unlinked = words_before[stop] - words_before[start] == stop - start
    apart = ~is_word[start - 1] & ~is_word[stop] & (unlinked | tokens.in_title[start])
    likely[phrase[early]] = apart | ~doubtful.take(places[early])
    allowed.put(places, likely[phrase])
    return allowed
