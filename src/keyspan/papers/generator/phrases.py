"""From the network's outputs to a document's keyphrases."""

from collections.abc import Iterator, Sequence
from itertools import accumulate
from math import exp
from statistics import fmean

from keyspan.document import Keyphrase
from keyspan.papers.generator.codec import Codec
from keyspan.papers.generator.engines import Output
from keyspan.papers.generator.objectives import SEPARATOR
from keyspan.pipeline.limits import Limits
from keyspan.pipeline.selectors.present import spelled
from keyspan.text.matching import locate
from keyspan.text.same_term import closed_form
from keyspan.text.tokens import Tokens

_MOST_WORDS = 10  # more is a run-on sentence


def read_phrases(output: Output, codec: Codec, in_order: bool) -> list[tuple[str, float]]:
    """Each phrase with the geometric mean of its tokens' probabilities.

    A network that lists its phrases `in_order` of worth has none outscore an earlier one.
    """
    found = list(_pieces(output, codec))
    scores = [score for _, score in found]
    if in_order:
        scores = list(accumulate(scores, min))
    return [(phrase, score) for (phrase, _), score in zip(found, scores, strict=True)]


def pooled(windows: Sequence[Sequence[list[tuple[str, float]]]], language: str) -> list[Keyphrase]:
    """One list from each window's beams, best first.

    A phrase scores its mean over the windows. As many are selected as one window's best beam
    gave at most, and the phrases of other beams rank below those of the best.
    """
    spellings: dict[str, str] = {}
    totals: dict[str, float] = {}
    most = 0
    for best, *others in windows:
        floor = min((score for _, score in best), default=1.0) * 0.99
        lesser = [(phrase, score * floor) for beam in others for phrase, score in beam]
        own: dict[str, float] = {}
        for phrase, score in (*best, *lesser):
            form = closed_form(phrase, language)
            spellings.setdefault(form, phrase)
            own.setdefault(form, score)  # a repetition is surer of itself, and means nothing
        for form, score in own.items():
            totals[form] = totals.get(form, 0) + score / len(windows)
        most = max(most, len({closed_form(phrase, language) for phrase, _ in best}))
    ranked = sorted(totals, key=lambda form: -totals[form])
    return [
        Keyphrase(spellings[form], round(totals[form], 4), False, rank < most)
        for rank, form in enumerate(ranked)
    ]


def placed(
    tokens: Tokens, generated: Sequence[Sequence[Keyphrase]], limits: Limits
) -> list[list[Keyphrase]]:
    """Give the phrases that stand in their document its spelling and their spans."""
    located = locate(tokens, [[keyphrase.phrase for keyphrase in own] for own in generated])
    lists = []
    for document, own, places in zip(tokens.documents, generated, located, strict=True):
        present: dict[object, Keyphrase] = {}
        for keyphrase in (keyphrase for keyphrase in own if keyphrase.phrase in places):
            spans = places[keyphrase.phrase]
            present.setdefault(
                spans[0],
                spelled(document, spans, keyphrase.score, keyphrase.selected, tokens.language),
            )
        absent = [keyphrase for keyphrase in own if keyphrase.phrase not in places]
        lists.append(limits.applied([*present.values(), *absent]))
    return lists


def _pieces(output: Output, codec: Codec) -> Iterator[tuple[str, float]]:
    start = 0
    for index, token in enumerate(output.ids):
        is_end = token == codec.shape.end
        # A last phrase that ran out of room is unfinished, and so never given.
        if is_end or codec.separates(token):
            phrase = " ".join(codec.text(output.ids[start : index + 1]).split(SEPARATOR)[0].split())
            usable = any(map(str.isalpha, phrase)) and "\ufffd" not in phrase
            if usable and phrase.count(" ") < _MOST_WORDS:
                yield (
                    phrase,
                    min(1.0, exp(fmean(output.log_probabilities[start : max(index, start + 1)]))),
                )
            start = index + 1
        if is_end:
            return
