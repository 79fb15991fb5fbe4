"""Terms and their types on MaintIE, and variants on MaintNorm: python benchmarks/terms.py"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from common import corpus

import keyspan
from keyspan import Document
from keyspan.evaluation.stems import stems
from keyspan.pipeline.storage import default_pipeline
from keyspan.readers.entry import ROLES
from keyspan.text.same_term import closed_form
from keyspan.workbench.suggestion import role_shares

TYPES = {
    **dict.fromkeys(("PhysicalObject", "Property"), "item"),
    **dict.fromkeys(("State", "Process"), "problem"),
    "Activity": "action",
}


def stem(phrase: str) -> str:
    return " ".join(stems(phrase, "en"))


def top_terms(documents: Sequence[Document], most: int = 200) -> tuple[float, int, int]:
    """Precision in percent, the phrases among the terms, and those of them that are right."""
    gold = {stem(phrase) for document in documents for phrase in document.keyphrases or ()}
    found = keyspan.find_terms(re.sub(r"<\w+>", "", document.text) for document in documents)
    best = list(dict.fromkeys(stem(term.term) for term in found))[:most]
    phrases = {term for term in best if " " in term}
    return 100 * len(gold.intersection(best)) / most, len(phrases), len(phrases & gold)


def suggested_types(documents: Sequence[Document]) -> tuple[float, float]:
    """The percent of distinct terms, and of their mentions, whose first suggestion is right."""
    contexts, roles = defaultdict(list), defaultdict(Counter)
    for document in documents:
        for phrase, kind in zip(document.keyphrases, document.fields["types"], strict=True):
            contexts[stem(phrase)].append(document.text.partition(phrase))
            roles[stem(phrase)][TYPES[kind]] += 1
    analyser = default_pipeline("en").analyser
    given = {
        term: ROLES[np.argmax(role_shares(own[:14], analyser))] for term, own in contexts.items()
    }
    by_term = np.mean([given[term] == own.most_common(1)[0][0] for term, own in roles.items()])
    right = sum(own[given[term]] for term, own in roles.items())
    return 100 * by_term, 100 * right / sum(own.total() for own in roles.values())


def variants(documents: Sequence[Document]) -> tuple[float, float, float]:
    """Precision, recall by occurrence and recall by distinct word, in percent."""
    uses: Counter[str] = Counter()
    forms: dict[str, Counter[str]] = defaultdict(Counter)
    for document in documents:
        for token, normal in zip(
            document.fields["tokens"], document.fields["normalised"], strict=True
        ):
            if token.isalpha():
                uses[token.lower()] += 1
                forms[token.lower()].update([normal.lower()] if normal.isalpha() else [])
    normal = {word: own.most_common(1)[0][0] for word, own in forms.items() if own}
    true = {word for word, form in normal.items() if stem(word) != stem(form) and form in uses}
    proposed = [
        (word, term.term)
        for term in keyspan.find_terms(documents)
        for word in term.variants
        if word in normal and term.term in normal and stem(word) != stem(term.term)
        if closed_form(word, "en") != closed_form(term.term, "en")  # "worn" is no guess at "wear"
    ]
    right = [word for word, term in proposed if stem(normal[word]) == stem(normal[term])]
    found = true.intersection(right)
    by_use = sum(uses[word] for word in found) / sum(uses[word] for word in true)
    return 100 * len(right) / len(proposed), 100 * by_use, 100 * len(found) / len(true)


if __name__ == "__main__":
    entities, raw = corpus("maintenance/maintie"), corpus("maintenance/maintnorm")
    print(
        "| lines | MaintIE: precision | phrases | right | MaintNorm: precision | by use | by word |"
    )
    print("| --- " * 7 + "|")
    for name, lines in {"all": slice(None), "odd": slice(1, None, 2)}.items():
        scores = (*top_terms(entities[lines]), *variants(raw[lines]))
        print(f"| {name} | {' | '.join(f'{round(score, 1):g}' for score in scores)} |")
    by_term, by_mention = suggested_types(entities[1::2])
    print(f"\nSuggested types, odd lines: {by_term:.1f}% of terms, {by_mention:.1f}% of mentions")
