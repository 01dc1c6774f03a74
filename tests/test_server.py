import json
import re
import socket
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from itertools import islice

import pytest

from tests.browser import chromium, watched_tab
from tests.documents import marked

_, httpx, jsonschema, uvicorn = (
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
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            with client_of(re.search(r"http://\S+", server.stderr.readline())[0]) as client:
                yield client
        finally:
            server.terminate()
        assert server.stderr.read() == ""


@contextmanager
def serving(read, *, max_bytes=100, queue_size=2):
    """A client of a server in this process, which has `read` in place of a model."""
    from relatum._integrations.server import Readers, create_app

    app = create_app(Readers(read, read, None), max_bytes=max_bytes, queue_size=queue_size)
    server = uvicorn.Server(uvicorn.Config(app, log_config=None))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            with client_of(url) as client:
                yield client
        finally:
            server.should_exit = True
            thread.join()


def echo(text, id):
    return marked(text, id=id)


class Gate:
    """A reader that holds its first text until it is opened."""

    def __init__(self):
        self.reached, self.opened, self.texts = threading.Event(), threading.Event(), []

    def __call__(self, text, id):
        self.texts.append(text)
        self.reached.set()
        assert self.opened.wait(60)
        return echo(text, id)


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
    ],
)
def test_openapi_describes_every_field_of_the_answers(client, route, body):
    description, response = client.get("/openapi.json").json(), client.post(route, json=body)
    for schema in description["components"]["schemas"].values():
        schema["additionalProperties"] = False
    answer = description["paths"][route]["post"]["responses"][str(response.status_code)]
    jsonschema.validate(response.json(), description | answer["content"]["application/json"]["schema"])
    assert bool(response.json().get("explanations")) == ("explain" in body)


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


def test_a_full_queue_refuses_at_once_and_then_recovers():
    gate = Gate()
    with serving(gate, queue_size=2) as client, ThreadPoolExecutor(50) as pool:
        asked = as_completed([pool.submit(client.post, "/resolve", json={"text": "a"}) for _ in range(50)])
        refused = [future.result() for future in islice(asked, 47)]
        assert {(each.status_code, each.headers["Retry-After"]) for each in refused} == {(503, "1")}
        assert client.get("/health").is_success
        gate.opened.set()
        assert [future.result().status_code for future in asked] == [200] * 3
        assert client.post("/resolve", json={"text": "a"}).is_success


def test_the_text_of_a_client_that_gave_up_is_not_read():
    gate = Gate()
    with serving(gate) as client, ThreadPoolExecutor() as pool:
        pool.submit(client.post, "/resolve", json={"text": "first"})
        gate.reached.wait()
        with pytest.raises(httpx.TimeoutException):
            client.post("/resolve", json={"text": "abandoned"}, timeout=0.3)
        client.get("/health")  # by its answer, the server has seen the other connection close
        gate.opened.set()
        client.post("/resolve", json={"text": "last"})
    assert gate.texts == ["first", "last"]


@pytest.mark.parametrize("chunked", [False, True])
def test_the_size_limit_is_exact(chunked):
    with serving(echo, max_bytes=100) as client:
        for size, status in ((101, 413), (100, 200)):
            body = b'{"text": "a"}'.ljust(size)
            content = iter([body[:60], body[60:]]) if chunked else body
            response = client.post("/extract", content=content, headers=JSON)
            assert ("Content-Length" in response.request.headers) != chunked
            assert response.status_code == status


def test_the_page_shows_a_pasted_text_or_the_refusal(client):
    with chromium() as browser, watched_tab(browser) as tab:
        tab.goto(str(client.base_url))
        tab.fill("#pasted", f"{TEXT} <b>")
        tab.click("#read")
        tab.locator("#text").get_by_text("She", exact=True).click()
        assert tab.text_content("#text") == f"{TEXT} <b>"
        assert "Liz" in tab.text_content(".chosen")

        with serving(echo) as unexplaining:
            assert unexplaining.post("/extract", json={"text": "a", "explain": True}).status_code == 422
            tab.goto(str(unexplaining.base_url))
            tab.fill("#pasted", "a" * 100)
            tab.press("#pasted", "Control+Enter")
            assert "over the limit of 100 bytes" in tab.text_content("#status.failed")
            tab.fill("#pasted", "{0:Bo} ran.")
            tab.click("#read")
            assert tab.text_content("#text mark") == "Bo"


def test_a_port_in_use_is_one_line(run):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, errors = run("serve", "--port", taken.getsockname()[1])
    assert status == 1
    assert re.fullmatch("relatum: error: cannot listen: .*--port\n", errors)


def test_a_missing_extra_is_named(run, monkeypatch):
    monkeypatch.setitem(sys.modules, "uvicorn", None)
    message = 'relatum: error: the server needs uvicorn: pip install ".[serve]" in your clone of relatum\n'
    assert run("serve") == (1, "", message)
