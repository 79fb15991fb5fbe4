import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from conftest import EXAMPLES, json_lines, run
from servers import started

import keyspan

TOKEN = "a long secret"
ONE = {"documents": [{"text": "Replace leaking hydraulic pump seal"}]}


@pytest.fixture(scope="module")
def service():
    with started("serve") as server:
        yield server


def extract(server, documents, **limits):
    given = [
        {"id": document.id, "title": document.title, "text": document.text}
        for document in documents
    ]
    return server.ask("POST", "/v1/extract", {"documents": given, **limits})["results"]


def test_results_are_the_lines_of_extract(service, abstracts):
    printed = run("extract", EXAMPLES / "abstracts.jsonl", "-k", 4, "--absent", 2).stdout
    assert extract(service, abstracts, k=4, absent=2) == json_lines(printed)


def test_ids_default_to_places_and_nothing_gives_nothing(service):
    given = {"documents": [{"text": ""}, {"text": "pump", "id": 7}, {"text": "x", "title": None}]}
    results = service.ask("POST", "/v1/extract", given)["results"]
    assert [result["id"] for result in results] == ["1", "7", "3"]
    assert results[0]["keyphrases"] == []
    assert extract(service, []) == []


def test_simultaneous_requests_get_their_own_answers(service, work_orders):
    def ask(number):
        return extract(service, work_orders[number : number + 2], k=1 + number % 3)

    with ThreadPoolExecutor(16) as clients:
        assert list(clients.map(ask, range(22))) == list(map(ask, range(22)))


def test_health_and_schema(service):
    assert service.ask("GET", "/health")["method"] == "ranker"
    schema = service.ask("GET", "/openapi.json")
    assert set(schema["paths"]) == {"/health", "/v1/extract"}
    assert "spans" in schema["components"]["schemas"]["Keyphrase"]["properties"]


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b"[]",
        b"\xff\xfe\xfd",
        b"[" * 100_000,
        b'{"documents": "pump"}',
        b'{"documents": [{"title": "no text"}]}',
        b'{"documents": [{"text": 5}]}',
        b'{"documents": [], "k": -1}',
        b'{"documents": [], "k": NaN}',
        b'{"documents": [], "k": true}',
        b'{"documents": [], "absent": "all"}',
        b'{"documents": [], "k": ' + b"9" * 5000 + b"}",
    ],
    ids=lambda body: repr(body[:40]),
)
def test_a_malformed_request_gets_422(service, body):
    answer = service.post("/v1/extract", content=body, headers={"Content-Type": "application/json"})
    assert answer.status_code == 422
    assert answer.json()["detail"]


def test_half_an_emoji_is_no_server_error(service):
    body = json.dumps({"documents": [{"id": "\ud83d", "text": "broken \ud83d pump seal\0"}]})
    answer = service.post("/v1/extract", content=body, headers={"Content-Type": "application/json"})
    assert answer.status_code in (200, 422)


def test_an_oversized_request_gets_413(service):
    megabyte = b" " * 1_000_000
    assert service.post("/v1/extract", content=megabyte * 11).status_code == 413
    assert service.post("/v1/extract", content=iter([megabyte] * 11)).status_code == 413
    service.ask("POST", "/v1/extract", {"documents": [{"text": ""}] * 10_001}, status=413)
    service.ask("POST", "/v1/extract", {"documents": ["a"] * 1_000_000}, status=413)


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.invalid"},
        {"Host": "localhost.example.invalid"},
        {"Host": "example.invalid@localhost"},
        {"Origin": "http://example.invalid"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
    ids=str,
)
def test_another_host_or_origin_is_refused(service, headers):
    assert service.post("/v1/extract", json=ONE, headers=headers).status_code == 403


def test_beyond_loopback_a_token_is_needed():
    assert "--token" in run("serve", "--host", "0.0.0.0", status=2).stderr


def test_a_token_and_a_further_name():
    with started("serve", "--token", TOKEN, "--allow-host", "keyspan.invalid") as server:
        assert server.address.endswith("#token=a%20long%20secret")
        assert server.get("/health").status_code == 200
        for given, status in (("", 401), ("Bearer wrong", 401), (f"Bearer {TOKEN}", 200)):
            headers = {"Authorization": given, "Host": "keyspan.invalid"}
            assert server.post("/v1/extract", json=ONE, headers=headers).status_code == status


def test_a_taken_port_is_named(service):
    port = service.base_url.port
    assert f"port {port}" in run("serve", "--port", port, status=1).stderr


@pytest.mark.parametrize("method", ["maui", "generator"])
def test_any_methods_model_is_served(method, request, abstracts, work_orders, tmp_path):
    if method == "generator":
        model = request.getfixturevalue("generator")
    else:
        model = keyspan.train([*abstracts, *work_orders], method)
    model.save(tmp_path / "model")
    with started("serve", "-m", tmp_path / "model") as server:
        [result] = extract(server, abstracts[:1])
    expected = [keyphrase.phrase for keyphrase in model.extract(abstracts[0])]
    assert [keyphrase["phrase"] for keyphrase in result["keyphrases"]] == expected != []
