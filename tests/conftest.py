import json
import os
import shutil
import subprocess
import sys
import time
from importlib.util import find_spec
from pathlib import Path
from random import Random

import pytest
import tiny
from hypothesis import settings

import keyspan

settings.register_profile("quick", derandomize=True, max_examples=60, deadline=None, database=None)
settings.load_profile("quick")

pytest_plugins = ["browsing", "literature"]

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples"
FIXTURES = Path(__file__).parent / "fixtures"


# `--quick` leaves out what needs PyTorch, spaCy, a browser, a cluster or a corpus, or takes long.
SLOW_FIXTURES = {"data", "networks", "chromium", "spacy_pipeline", "many_orders"}
SLOW_MODULES = """
    adapters cluster docstrings embedded_keywords encoder experiments figures generator
    generator_training hard_input imports methods objectives options outputs page_places pages
    project_files ranker ranker_with_generator removal service stopping themes_page toolkit
    two_clients two_tabs writers
""".split()  # noqa: SIM905


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="leave out the slow tests")


def pytest_ignore_collect(collection_path, config):
    is_slow = collection_path.stem.removeprefix("test_") in SLOW_MODULES
    return (is_slow and config.getoption("quick")) or None


def pytest_collection_modifyitems(config, items):
    if config.getoption("quick"):
        items[:] = [
            item
            for item in items
            if SLOW_FIXTURES.isdisjoint(item.fixturenames) and not item.get_closest_marker("slow")
        ]


def missing(what):
    """A user's machine may lack data or a program; CI may not."""
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"needs {what}")


def phrases(text, k=50, **options):
    return [keyphrase.phrase for keyphrase in keyspan.extract(text, k, **options)]


def read(source, **options):
    return list(keyspan.read(source, **options))


def json_lines(text):
    return [json.loads(line) for line in text.splitlines()]


def run(*arguments, stdin="", status=0, **options):
    """Run the real command, and check its status and that it printed no traceback."""
    result = subprocess.run(
        [sys.executable, "-m", "keyspan", *map(str, arguments)],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        timeout=120,
        **options,
    )
    assert "Traceback" not in result.stderr
    assert result.returncode == status, result.stderr
    return result


def start(*arguments):
    command = [sys.executable, "-m", "keyspan", *map(str, arguments)]
    return subprocess.Popen(command, stderr=subprocess.PIPE, encoding="utf-8")


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return value


@pytest.fixture(scope="session")
def data():
    folder = Path(os.environ.get("KEYSPAN_DATA", ROOT.parent / "shared" / "data"))
    if not folder.is_dir():
        missing("the corpora in KEYSPAN_DATA")
    return folder


@pytest.fixture(scope="session")
def spacy_pipeline():
    if find_spec("en_core_web_sm") is None:
        missing("spaCy's en_core_web_sm")


@pytest.fixture(scope="session")
def chromium():
    return shutil.which("chromium") or shutil.which("google-chrome") or missing("Chromium")


@pytest.fixture(scope="session")
def corpus(data):
    return lambda name: list(keyspan.read(data / f"{name}.jsonl.gz"))


@pytest.fixture(scope="session")
def abstracts():
    return list(keyspan.read(EXAMPLES / "abstracts.jsonl"))


@pytest.fixture(scope="session")
def work_orders():
    return list(keyspan.read(EXAMPLES / "labelled-work-orders.csv"))


@pytest.fixture(scope="session")
def networks(tmp_path_factory, abstracts, work_orders):
    """Folders of tiny untrained networks, by their kind."""
    folder = tmp_path_factory.mktemp("networks")
    documents = [*abstracts, *work_orders]
    tiny.build(
        folder,
        [f"{document.title} {document.text} ; {document.keyphrases}" for document in documents],
    )
    return {path.name: path for path in folder.iterdir()}


@pytest.fixture(scope="session")
def generator(networks, abstracts, work_orders):
    """A tiny BART that knows the examples by heart."""
    documents = [*abstracts, *work_orders]
    return keyspan.train(
        documents, "generator", base=networks["bart"], valid=documents, options=tiny.BY_HEART
    )


@pytest.fixture(scope="session")
def many_orders(tmp_path_factory, work_orders):
    """A folder with one large table and 40 small ones, so both ways of sharing out are used."""
    folder, random = tmp_path_factory.mktemp("orders"), Random(0)
    for number, rows in enumerate([5000, *[150] * 40]):
        texts = (
            " ".join(order.text for order in random.sample(work_orders, 2)) for _ in range(rows)
        )
        lines = (json.dumps({"text": text, "site": "north " * 15}) + "\n" for text in texts)
        (folder / f"{number:02}.jsonl").write_text("".join(lines))
    (folder / "photo.jpg").write_text("not a document")
    return folder


@pytest.fixture(scope="session")
def many_results(many_orders):
    return run("extract", many_orders).stdout


@pytest.fixture
def save(tmp_path):
    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save
