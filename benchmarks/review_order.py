"""Does choosing the next document to label beat random order? python benchmarks/review_order.py"""

import random
import statistics
from collections.abc import Callable, Iterator, Sequence

from common import corpus

import keyspan
from keyspan import Keyphrase

SIZES = (10, 20, 40, 80)
POOL = 300
SEEDS = range(5)

Worth = Callable[[Sequence[Keyphrase]], float]
ORDERS: dict[str, Worth] = {
    "random": lambda found: 0.0,
    "most doubt in all": lambda found: sum(
        keyphrase.score * (1 - keyphrase.score) for keyphrase in found
    ),
}


def scores(worth: Worth, seed: int) -> Iterator[float]:
    """F1@M after each round. The model of one round chooses the documents of the next."""
    waiting = random.Random(seed).sample(corpus("inspec/train"), POOL)
    model, labelled = keyspan.load(), []
    for size in SIZES:
        ranked = sorted(model.pipe(waiting, 30, 0), key=lambda pair: -worth(pair[1]))
        waiting = [document for document, _ in ranked]
        while len(labelled) < size:
            labelled.append(waiting.pop(0))
        model = keyspan.train(labelled)
        yield model.evaluate(corpus("inspec/valid")).scores["present_f1@M"]


if __name__ == "__main__":
    print(f"| order | {' | '.join(f'{size} labels' for size in SIZES)} |")
    print("| --- " * (1 + len(SIZES)) + "|")
    for name, worth in ORDERS.items():
        rounds = zip(*(scores(worth, seed) for seed in SEEDS), strict=True)
        cells = (
            f"{statistics.mean(scores):.1f} ± {statistics.stdev(scores):.1f}" for scores in rounds
        )
        print(f"| {name} | {' | '.join(cells)} |", flush=True)
