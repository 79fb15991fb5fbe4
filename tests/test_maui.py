import keyspan
from keyspan import Document


def test_position_and_earlier_keyphrases_are_learned():
    names = [f"{first}{second}ite" for first in "bcdfgh" for second in "aeiou"]
    documents = [
        Document(
            f"{name}, rock, sand, dust, quality of service", keyphrases=(name, "quality of service")
        )
        for name in names
    ]
    found = keyspan.train(documents, "maui").extract(
        "zinc, rock, sand, dust, quality of service", 2
    )
    assert {keyphrase.phrase for keyphrase in found} == {"zinc", "quality of service"}


def test_floor_on_semeval(corpus):
    model = keyspan.train(corpus("semeval-2010/train"), "maui")
    assert model.evaluate(corpus("semeval-2010/test"), "maui").scores["f1"] >= 18.8
