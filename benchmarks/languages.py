"""Each language as bundled, and left out of training: python benchmarks/languages.py"""

import sys
from pathlib import Path

from commands import print_header, print_row
from common import corpus

import keyspan

sys.path.append(str(Path(__file__).parent.parent / "scripts"))
from build_models import multilingual


def score(model: keyspan.Model, language: str) -> str:
    evaluation = model.evaluate(corpus(f"languages/{language}-test"), "extraction")
    return f"{evaluation.scores['f1@5']:.1f}"


if __name__ == "__main__":
    print_header("language", "bundled, F@5", "left out of training")
    for code in ("fr", "de", "zh"):
        without = multilingual(left_out=code)
        unseen = keyspan.Model(without._pipeline.in_language(code), without._provenance)
        print_row(code, score(keyspan.load(), code), score(unseen, code))
