"""Two clients play random actions, and a simple model says what each must do."""

from collections import Counter
from random import Random
from typing import NamedTuple

import pytest
from servers import started

WORDS = ["pump", "hose", "valve", "belt", "motor"]
TYPES = ["Problem", "Item", None]


class Held(NamedTuple):
    value: object
    version: int


class Client:
    def __init__(self, truth):
        self.seen, self.undo, self.redo = dict(truth), [], []


@pytest.mark.parametrize("seed", [0, 1])
def test_no_action_is_lost_or_overwritten(seed, tmp_path, save):
    random = Random(seed)
    texts = [random.sample(WORDS, 2) for _ in range(8)]
    source = save(
        "log.csv", "text\n" + "".join(f"the {first} and the {other}\n" for first, other in texts)
    )
    with started("annotate", tmp_path / "project", source) as server:
        ids = {word: server.ask("POST", "/api/terms", {"phrase": word})["id"] for word in WORDS}
        truth = {word: Held("open", server.term(word)["version"]) for word in WORDS}
        truth |= dict.fromkeys(range(4), Held(None, 0))
        clients = [Client(truth), Client(truth)]

        def change(client, key):
            version, allowed = client.seen[key].version, client.seen[key] == truth[key]
            status = 200 if allowed else 409
            if key in ids:
                value = random.choice(TYPES)
                body = {"version": version, "state": "accepted", "name": key, "type": value}
                answer = server.ask("PUT", f"/api/terms/{ids[key]}", body, status)
            else:
                value = random.choice(WORDS)
                answer = server.review(key, [value], version, status)
            if allowed:
                after = Held(value, answer["changed"][0]["version"])
                client.undo.append((answer, key, truth[key], after))
                truth[key] = client.seen[key] = after

        def reverse(client, stack, other):
            answer, key, before, after = stack.pop()
            answer = server.undo(answer, 200 if truth[key] == after else 409)
            if truth[key] == after:
                other.append((answer, key, after, before))
                truth[key] = client.seen[key] = before

        for _ in range(80):
            client, key, draw = random.choice(clients), random.choice(list(truth)), random.random()
            if draw < 0.25 and client.undo:
                reverse(client, client.undo, client.redo)
            elif draw < 0.35 and client.redo:
                reverse(client, client.redo, client.undo)
            elif draw < 0.45:
                client.seen = dict(truth)
            else:
                change(client, key)
            tags = {word: truth[word].value for word in WORDS if truth[word].value != "open"}
            counts = Counter(
                f"{word}, {tags[word] or ''}" for text in texts for word in text if word in tags
            )
            assert server.totals("tags") == counts
            tagged = sum(any(word in tags for word in text) for text in texts)
            assert server.look("status")["coverage"]["documents"] == tagged / len(texts)
        server.process.kill()
    with started("annotate", tmp_path / "project") as server:
        assert server.totals("tags") == counts
        for number in range(4):
            view = server.look(f"documents/{number}")
            saved = [
                shown["phrase"]
                for shown in view["phrases"]
                if shown["accepted"] and view["reviewed"]
            ]
            assert saved == list(filter(None, [truth[number].value]))
