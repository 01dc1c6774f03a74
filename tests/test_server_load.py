"""The server's queue, workers and page, with no model behind them."""

import json
import shutil
import socket
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor, as_completed
from itertools import islice

import psutil
import pytest

from relatum._core.predicates import BUILT_IN
from relatum._integrations.server.worker import Query
from relatum._io.predicates import read_predicates
from tests.browser import PATIENCE, chromium, watched_tab
from tests.fake_server import long, serving, wait_until

_, httpx, _ = (pytest.importorskip(module) for module in ("fastapi", "httpx", "uvicorn"))

LINES = {"Accept": "application/x-ndjson"}


def post(client, text, **options):
    return client.post("/extract", json={"text": text}, **options)


def streamed(client, text):
    return client.stream("POST", "/extract", json={"text": text}, headers=LINES)


@pytest.fixture
def client(tmp_path):
    with serving(tmp_path) as client:
        yield client


def test_a_short_text_passes_a_full_queue_of_long_ones(client, tmp_path):
    with ThreadPoolExecutor(10) as threads:
        asked = as_completed([threads.submit(post, client, long("hold")) for _ in range(10)])
        refused = [future.result() for future in islice(asked, 7)]
        assert {(each.status_code, each.headers["Retry-After"]) for each in refused} == {(503, "1")}
        assert post(client, "short").json()["text"] == "short"
        assert client.get("/health").is_success
        (tmp_path / "go").touch()
        assert [future.result().status_code for future in asked] == [200] * 3
    assert post(client, long("again")).is_success


def test_many_descriptions_make_a_short_text_long():
    described = read_predicates([f"verb_{number}" for number in range(100)])
    assert Query("extract", "short", predicates=described).is_long
    assert not Query("extract", "short", predicates=read_predicates(list(BUILT_IN))).is_long


def test_workers_read_long_texts_side_by_side(tmp_path):
    with ThreadPoolExecutor() as threads, serving(tmp_path, workers=2, queue_size=0) as client:
        asked = [threads.submit(post, client, long(f"{name} hold")) for name in "ab"]
        wait_until(lambda: (tmp_path / "a").exists() and (tmp_path / "b").exists())
        assert post(client, long("c")).status_code == 503
        (tmp_path / "go").touch()
        assert [future.result().json()["text"][0] for future in asked] == ["a", "b"]


def test_abandoned_texts_are_dropped_whether_they_wait_or_run(client, tmp_path):
    with streamed(client, long("running hold")) as running:
        lines = running.iter_lines()
        assert '{"progress": 0.5}' in lines
        with streamed(client, long("waiting")) as waiting:
            assert json.loads(next(waiting.iter_lines())) == {"progress": None}
        client.get("/health")  # by its answer, the server has seen that connection close
    assert post(client, long("last")).is_success
    assert not (tmp_path / "waiting").exists()
    assert not psutil.pid_exists(int((tmp_path / "running").read_text()))


def test_a_worker_that_dies_fails_one_request(client, tmp_path, monkeypatch):
    response = post(client, long("die"))
    assert (response.status_code, "worker died" in response.json()["detail"]) == (500, True)
    assert post(client, long("next")).is_success

    monkeypatch.setattr("relatum._integrations.server.response.KEEP_ALIVE_SECONDS", 0.05)
    with client.stream("POST", "/extract", json={"text": long("hold die")}) as begun:
        (tmp_path / "go").touch()
        with pytest.raises(httpx.RemoteProtocolError):
            begun.read()


@pytest.mark.parametrize("chunked", [False, True])
def test_the_size_limit_is_exact(client, chunked):
    for size, status in ((50_001, 413), (50_000, 200)):
        body = b'{"text": "a"}'.ljust(size)
        content = iter([body[:60], body[60:]]) if chunked else body
        response = client.post("/extract", content=content, headers={"Content-Type": "application/json"})
        assert ("Content-Length" in response.request.headers) != chunked
        assert response.status_code == status


@pytest.mark.skipif(not shutil.which("nginx"), reason="needs nginx")
def test_a_reading_outlasts_the_default_timeout_of_nginx(client, tmp_path):
    """It idles for just over that timeout, of 60 seconds."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    (tmp_path / "nginx.conf").write_text(f"""
        daemon off; master_process off; pid nginx.pid; events {{}}
        http {{
            access_log off;
            client_body_temp_path .; proxy_temp_path .;
            fastcgi_temp_path .; uwsgi_temp_path .; scgi_temp_path .;
            server {{
                listen 127.0.0.1:{port};
                location / {{ proxy_pass {client.base_url}; }}
            }}
        }}""")
    with subprocess.Popen(["nginx", "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
        try:
            wait_until((tmp_path / "nginx.pid").exists)
            threading.Timer(65, (tmp_path / "go").touch).start()
            response = client.post(f"http://127.0.0.1:{port}/extract", json={"text": "hold"})
        finally:
            nginx.terminate()
    assert response.json()["text"] == "hold"


@pytest.fixture(scope="module")
def browser():
    with chromium() as browser:
        yield browser


def read(tab, text):
    tab.fill("#pasted", text)
    tab.press("#pasted", "Control+Enter")


def drop(tab, name, content):
    script = """([name, content]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([content], name));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }"""
    tab.evaluate(script, [name, content])


def test_the_page_shows_progress_and_can_cancel(client, browser, tmp_path):
    with watched_tab(browser) as tab:
        tab.goto(str(client.base_url))
        read(tab, long("running hold"))
        tab.wait_for_selector("#progress[value='0.5']")
        tab.click("#cancel")
        tab.wait_for_selector("#status:text('Cancelled.')")
        wait_until(lambda: not psutil.pid_exists(int((tmp_path / "running").read_text())))
        read(tab, "a" * 50_000)
        assert "over the limit of 50,000 bytes" in tab.text_content("#status.failed")
        read(tab, "{0:Bo} ran.")
        assert tab.text_content("#text mark") == "Bo"


def test_the_page_takes_a_file_marks_an_old_result_and_keeps_its_text(client, browser):
    with watched_tab(browser) as tab:
        tab.goto(str(client.base_url))
        drop(tab, "a.pdf", "%PDF\0")
        assert "a.pdf is not plain text" in tab.text_content("#status.failed")
        drop(tab, "a.txt", "{0:Zoë} ran.")
        assert (tab.text_content("#text mark"), tab.is_visible("#stale")) == ("Zoë", False)
        tab.fill("#pasted", "Another text")
        assert tab.is_visible("#stale")
        tab.reload()
        assert tab.input_value("#pasted") == "Another text"


def test_the_page_recovers_when_the_server_comes_back_with_other_options(browser, tmp_path):
    with browser.new_context() as context:
        context.set_default_timeout(1000 * PATIENCE)
        tab = context.new_page()
        with serving(tmp_path) as first:
            tab.goto(str(first.base_url))
            read(tab, "{0:She} ran.")
            tab.wait_for_selector("#text mark")
        tab.click("#read")
        assert "cannot be reached" in tab.text_content("#status.failed")
        for options, cause in (
            ({"beam": 3}, "other options"),
            ({"pronouns": "hobbs"}, "needs a server with"),
        ):
            with serving(tmp_path, port=first.base_url.port, **options):
                tab.click("#text mark")
                tab.wait_for_selector(f"#selection :text('{cause}')")
                read(tab, "{0:She} ran.")
                tab.wait_for_selector("#read:enabled")
                assert tab.text_content("#status") == ""
