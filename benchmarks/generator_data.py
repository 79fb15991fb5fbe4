"""Tables 4 and 5 of Wu et al.: python benchmarks/generator_data.py"""

from statistics import fmean

from common import corpus

from keyspan import Document
from keyspan.evaluation.stems import stems
from keyspan.papers.generator.overlap import overlaps
from keyspan.text.analyser import Analyser
from keyspan.training.salient_spans import TfIdfSpans, ranker_spans

ENGLISH = Analyser("en")
TESTS = ("inspec", "krapivin", "nus", "semeval")


def statistics(documents: list[Document]) -> str:
    lengths, absent = [], []
    for document in documents:
        source = f" {' '.join(stems(f'{document.title} | {document.text}', 'en'))} "
        for phrase in document.keyphrases or ():
            lengths.append(len(phrase.split()))
            absent.append(f" {' '.join(stems(phrase, 'en'))} " not in source)
    each = len(lengths) / len(documents)
    return f"{len(documents):,} | {each:.2f} | {fmean(lengths):.2f} | {100 * fmean(absent):.1f}"


if __name__ == "__main__":
    print(
        "| set | documents | phrases each | words a phrase | % absent |" + "\n" + "| --- " * 5 + "|"
    )
    for name in ("kp20k/test", *(f"generation-tests/{name}" for name in TESTS)):
        print(f"| {name} | {statistics(corpus(name))} |")

    test = corpus("kp20k/test")
    background = [*test, *corpus("acm/unlabelled")]
    finders = {
        "TF-IDF, 30": TfIdfSpans.over(background, ENGLISH),
        "TF-IDF, 30, counted in the test set alone": TfIdfSpans.over(test, ENGLISH),
        "ranker, 10": ranker_spans("en"),
    }
    found = {name: overlaps(test, find, "en") for name, find in finders.items()}
    rows = {"titles": found["ranker, 10"]["titles"]} | {
        n: result["spans"] for n, result in found.items()
    }
    print("\n| | phrase recall | word recall | word precision |\n" + "| --- " * 4 + "|")
    for name, measures in rows.items():
        print(f"| {name} | {' | '.join(f'{value:.2f}' for value in measures.values())} |")
