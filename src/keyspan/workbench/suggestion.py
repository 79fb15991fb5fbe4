"""The likeliest type of a term, from the `notes` model and from the user's own decisions."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from keyspan.document import Document
from keyspan.pipeline import storage
from keyspan.pipeline.phrase_types import PhraseTypes
from keyspan.readers.entry import ROLES
from keyspan.text.analyser import Analyser
from keyspan.text.candidates import Candidates
from keyspan.text.folding import fold
from keyspan.text.lang import get_language
from keyspan.text.lang.en.inflection import base_form
from keyspan.text.lang.en.words import ACTIONS, CONDITIONS, FAULTS
from keyspan.workbench.project import Project

Context = tuple[str, str, str]  # the text before a mention, the mention, and the text after it

# What a decided term counts for, against the model's 1, if it has the same last word, first word
# or last letters, or nothing in common.
_WEIGHTS = (2.0, 0.4, 0.25, 0.1)
_IN_ITS_COLUMN = 1 / 3  # of a term's mentions, for a type that is tied to that column


def suggested_type(project: Project, id: int, contexts: Sequence[Context]) -> str | None:
    settings, term, analyser = project.store.settings, project.term(id), project.analyser
    scores: dict[str, float] = dict.fromkeys(settings.types, 0.0)
    if settings.language == "en":
        shares = role_shares(contexts or [("", term.forms[0], "")], analyser)
        for name, share in zip(settings.roles, shares, strict=True):
            scores |= {name: share} if name else {}
        if name := dict(zip(ROLES, settings.roles, strict=True)).get(_listed_role(term.name)):
            scores[name] += 1
    votes: list[Counter[str]] = [Counter() for _ in _WEIGHTS]
    own = _traits(term.name, analyser)
    for other in project.store.terms.values():
        if other.type and other is not term:
            for index, trait in enumerate(_traits(other.name, analyser)):
                if trait == own[index]:
                    votes[index][other.type] += 1
    for weight, alike in zip(_WEIGHTS, votes, strict=True):
        for name, count in alike.items():
            scores[name] += weight * count / (alike.total() + 0.5)
    for name, column in settings.tied.items():
        if len(start := project.index.mentions(id).start):
            share = project.concordance.in_column(column)[start].mean()
            scores[name] = scores[name] + 0.3 * share if share >= _IN_ITS_COLUMN else 0.0
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best and scores[best] > 0 else None


def role_shares(contexts: Sequence[Context], analyser: Analyser) -> list[float]:
    """How likely a term is an item, a problem and an action, over some of its mentions."""
    tokens = analyser.tokens([Document("".join(context)) for context in contexts])
    begin = np.array([len(before) for before, _, _ in contexts])[tokens.document]
    end = begin + np.array([len(match) for _, match, _ in contexts])[tokens.document]
    inside = np.flatnonzero(~tokens.in_title & (tokens.start >= begin) & (tokens.end <= end))
    if not len(inside):
        return [0.0] * len(ROLES)
    is_first = np.diff(tokens.document[inside], prepend=-1) > 0
    start, stop = inside[is_first], inside[np.roll(is_first, -1)] + 1
    keys = analyser.keys([contexts[index][1] for index in tokens.document[start]])
    model = _model()
    odds = np.exp(model.log_odds(Candidates(tokens, start, stop, keys)))
    shares = dict(zip(model.names.tolist(), (odds / odds.sum(axis=0)).mean(axis=1), strict=True))
    return [float(shares[role]) for role in ROLES]


def _listed_role(name: str) -> str:
    """Return the role of a word that surely has one. The model takes "crack" for a property."""
    if (word := fold(name)) in CONDITIONS | FAULTS:
        return "problem"
    return "action" if base_form(word) in ACTIONS else ""


def _model() -> PhraseTypes:
    return storage.load_bundled("notes")[0].part(PhraseTypes)


@lru_cache(maxsize=50_000)
def _traits(name: str, analyser: Analyser) -> tuple[str, ...]:
    words = fold(name).replace("_", " ").split() or [""]
    stem = get_language(analyser.language).stem
    return stem(words[-1]), stem(words[0]), words[-1][-3:], ""
