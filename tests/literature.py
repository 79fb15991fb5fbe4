"""An invented literature of three topics, and its report."""

import json
import random

import pytest
from conftest import run

TOPICS = {
    "soil": ["soil erosion", "cover crops", "sediment loss", "crop rotation", "surface runoff"],
    "cell": ["lithium batteries", "solid electrolyte", "graphite anode", "cathodes", "heat"],
    "gut": ["gut microbiota", "dietary fibre", "bile acids", "insulin resistance", "probiotics"],
}
FILLER = "We report on the results of our work, and we discuss what they may mean for later work."
MARKUP = '=1+1 </script><img src=x onerror="window.ran=1">'


def paper(number, topic, draw, more=""):
    first, second, third = draw.sample(TOPICS[topic], 3)
    return {
        "id": f"{topic}-{number}",
        "title": f"What we know and do not know about {first} ({number})",
        "abstract": f"We measured {first}. It depends on {second} and on {third}. {more} {FILLER}",
        "year": 2010 + number % 12,
        "site": topic if number % 4 else "other",
    }


@pytest.fixture(scope="module")
def papers():
    draw = random.Random(0)
    rising = "Machine learning (ML) predicts it. ML is fast, and machine learning is cheap."
    return [
        paper(number, topic, draw, rising if number % 12 > 8 else "")
        for number in range(60)
        for topic in TOPICS
    ]


@pytest.fixture(scope="module")
def written(papers, tmp_path_factory):
    folder = tmp_path_factory.mktemp("themes")
    given = [
        record | {"keywords": [MARKUP] * (index % 9 == 0)} for index, record in enumerate(papers)
    ]
    given[1] |= {"abstract": "", "year": ""}
    (folder / "in.jsonl").write_text(
        "".join(f"{json.dumps(record)}\n" for record in [*given, given[0]])
    )
    outputs = [
        f"--output={folder}/report.{ending}" for ending in ["html", "json", "csv", "graphml", "txt"]
    ]
    said = run("themes", folder / "in.jsonl", "--author-keywords", *outputs).stderr
    assert "themes in 180 documents; 1 duplicates counted once; 1 with only a title" in said
    assert "1 with no year" in said
    return folder
