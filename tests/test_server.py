import json
import os
import re
import signal
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import relatum
from tests.browser import chromium, watched_tab

_, httpx, jsonschema, _ = (
    pytest.importorskip(module, reason="needs the serve and dev extras")
    for module in ("fastapi", "httpx", "jsonschema", "uvicorn")
)

TEXT = "Liz is here 🚢. She works at Xyz."
JSON = {"Content-Type": "application/json"}


def client_of(url):
    return httpx.Client(base_url=url, timeout=120, trust_env=False)


@pytest.fixture(scope="module")
def client():
    """A client of the real command, with the shipped model."""
    command = [sys.executable, "-m", "relatum", "serve", "--port", "0", "--queue-size", "8", "--threads", "1"]
    command += ["--allow-host", "nlp.example"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            with client_of(re.search(r"http://\S+", server.stderr.readline())[0]) as client:
                yield client
        finally:
            server.terminate()
        assert server.stderr.read() == ""


def test_it_listens_on_loopback_and_is_healthy(client):
    assert client.base_url.host == "127.0.0.1"
    assert client.get("/health").json()["status"] == "ok"


def test_the_answers_are_the_librarys(client, nlp):
    document = nlp(TEXT, id=7)
    assert client.post("/extract", json={"text": TEXT, "id": 7}).json() == document.to_dict()
    resolved = {"id": None, "text": TEXT, "resolved": document.resolved_text()}
    assert client.post("/resolve", json={"text": TEXT}).json() == resolved
    assert client.post("/extract", json={"text": ""}).json()["entities"] == []


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("/extract", {"text": TEXT}),
        ("/extract", {"text": TEXT, "explain": True}),
        ("/resolve", {"text": TEXT}),
        ("/resolve", {}),
        ("/chunk", {"text": TEXT}),
        ("/explain", {"text": TEXT, "offset": 0}),
    ],
)
def test_openapi_describes_every_field_of_the_answers(client, route, body):
    description, response = client.get("/openapi.json").json(), client.post(route, json=body)
    for schema in description["components"]["schemas"].values():
        schema["additionalProperties"] = False
    answer = description["paths"][route]["post"]["responses"][str(response.status_code)]
    jsonschema.validate(response.json(), description | answer["content"]["application/json"]["schema"])
    assert bool(response.json().get("explanations")) == ("explain" in body or "offset" in body)


def test_chunks_are_the_librarys(client, nlp):
    chunks = [chunk.to_dict() for chunk in nlp(TEXT, id=7).chunks(4)]
    assert client.post("/chunk", json={"text": TEXT, "id": 7, "max_words": 4}).json() == {"chunks": chunks}
    assert client.post("/chunk", json={"text": TEXT, "max_words": 0}).status_code == 422


def test_a_request_chooses_among_the_listed_predicates(client):
    listed = {each["name"]: each for each in client.get("/predicates").json()["predicates"]}
    assert (listed["spouse_of"]["subject"], listed["spouse_of"]["symmetric"]) == (["person"], True)
    text = "Liz Moor works for Xyz Corp. Liz Moor was born in Leeds."

    def found(**body):
        return {
            fact["predicate"] for fact in client.post("/extract", json={"text": text, **body}).json()["facts"]
        }

    assert found(predicates=["born_in"]) == found(predicates={"born_in": {}}) == {"born_in"}
    assert found() >= {"born_in", "works_for"}


@pytest.mark.parametrize(
    ("predicates", "message"),
    [
        ("predicates.toml", "predicates"),
        ([], "no predicate"),
        ({"hires": {"subjects": []}}, "unknown key"),
        ({"leads": {"subject": ["robot"]}}, "robot"),
    ],
)
def test_bad_predicates_are_refused(client, predicates, message):
    response = client.post("/extract", json={"text": TEXT, "predicates": predicates})
    assert message in response.json()["detail"]
    assert response.status_code == 422


def test_nothing_comes_from_a_cdn(client):
    assert [client.get(route).status_code for route in ("/docs", "/redoc")] == [404, 404]
    assert not re.search(r'(src|href)="(https?:)?//', client.get("/").text)


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        (b'{"text": ', 400, "not valid JSON"),
        (b'{"text": "\xff"}', 400, "parsing"),
        (b"[" * 100_000, 400, "parsing"),
        (b"", 422, "the body"),
        (b"[]", 422, "the body"),
        (b"{}", 422, "text"),
        (b'{"text": 1}', 422, "text"),
        (b'{"text": NaN}', 422, "text"),
        (b'{"text": "a", "id": true}', 422, "id"),
        (b'{"text": "a", "explian": true}', 422, "explian"),
        (rb'{"text": "a \ud800"}', 422, "lone surrogate at offset 2"),
        (rb'{"text": ["\ud800"]}', 422, "text"),
        (rb'{"text": "a", "\ud800": 1}', 422, ""),
        (b'{"text": "%s"}' % (b"a" * 1_000_000), 413, "1,000,000 bytes"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_bad_request_gets_one_line(client, body, status, message):
    for route in ("/extract", "/resolve"):
        response = client.post(route, content=body, headers=JSON)
        assert response.status_code == status
        assert message in response.json()["detail"]
        assert len(response.text) < 200


def test_another_content_type_is_refused(client):
    response = client.post(
        "/extract", content=json.dumps({"text": TEXT}), headers={"Content-Type": "text/plain"}
    )
    assert response.status_code == 415


def test_an_id_comes_back_whatever_it_holds(client):
    response = client.post("/resolve", content=rb'{"text": "", "id": "\ud800"}', headers=JSON)
    assert response.json()["id"] == "\ud800"


def test_fifty_clients_get_their_own_answer_or_a_clean_refusal(client, nlp):
    start = threading.Barrier(50)

    def ask(number):
        start.wait()
        return client.post("/extract", json={"text": f"Liz has {number} cats. She left.", "id": number})

    with ThreadPoolExecutor(50) as pool:
        responses = list(pool.map(ask, range(50)))
    for number, response in enumerate(responses):
        if response.status_code == 200:
            assert response.json() == nlp(f"Liz has {number} cats. She left.", id=number).to_dict()
        else:
            assert (response.status_code, response.headers["Retry-After"]) == (503, "1")
    assert sum(response.is_success for response in responses) >= 9


def test_explanations_come_in_parts_or_by_passage(client):
    explaining, text = relatum.load(explain=True), f"{TEXT}{' ' * 100_000}{TEXT}"
    record = explaining(text).to_dict()
    assert client.post("/extract", json={"text": text, "explain": True}).json() == record
    last = record["explanations"][-1]
    answer = client.post("/explain", json={"text": text, "offset": last["pronoun"][0]}).json()
    assert answer == {"start": 100_000, "end": len(text), "explanations": [last]}
    assert client.post("/explain", json={"text": TEXT, "offset": 100}).status_code == 422


@pytest.mark.parametrize(
    ("host", "status"),
    [("localhost:1", 200), ("[::1]:1", 200), ("NLP.example", 200), ("other.example", 403), ("[", 403)],
)
def test_only_local_and_allowed_host_names_are_answered(client, host, status):
    assert client.get("/health", headers={"Host": host}).status_code == status


def test_the_page_fetches_an_explanation_only_when_it_is_asked_for(client):
    with chromium() as browser, watched_tab(browser) as tab:
        bodies = []
        tab.on("request", lambda request: bodies.append(request.post_data_json))
        tab.goto(str(client.base_url))
        tab.fill("#pasted", text := f"{TEXT} <b>")
        tab.click("#read")
        tab.locator("#text").get_by_text("She", exact=True).click()
        assert tab.text_content("#text") == text
        assert "Liz" in tab.text_content(".chosen")
        assert bodies[1:] == [{"text": text}, {"text": text, "offset": text.index("She")}]


@pytest.mark.skipif(os.name != "posix", reason="needs process groups")
def test_ctrl_c_says_what_it_waits_for_and_a_second_one_stops_at_once():
    command = [sys.executable, "-m", "relatum", "serve", "--port", "0", "--model", "fast"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, start_new_session=True) as server:
        try:
            url = re.search(r"http://\S+", server.stderr.readline())[0]
            request = {"json": {"text": TEXT * 20_000}, "headers": {"Accept": "application/x-ndjson"}}
            with client_of(url) as client, client.stream("POST", "/extract", **request) as response:
                lines = response.iter_lines()
                assert 0 < next(filter(None, (json.loads(line)["progress"] for line in lines))) < 1
                os.killpg(server.pid, signal.SIGINT)
                assert server.stderr.readline().startswith("Waiting for 1 request to finish")
                os.killpg(server.pid, signal.SIGINT)
                # The pipe closes only when the workers have gone too.
                assert (server.stderr.read(), server.wait()) == ("", 130)
        finally:
            server.kill()


def test_a_bad_option_stops_the_server_in_one_line(run):
    status, _, errors = run("serve", "--port", 0, "--model", "fast", "--scheme", "ace")
    assert (status, errors.count("\n")) == (2, 1)


def test_a_port_in_use_is_one_line(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, errors = run("serve", "--port", taken.getsockname()[1])
    assert status == 1
    assert re.fullmatch("relatum: error: cannot listen: .*--port\n", errors)


def test_a_missing_extra_is_named(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    message = 'relatum: error: the server needs uvicorn: pip install ".[serve]" in your clone of relatum\n'
    assert run("serve") == (1, "", message)
