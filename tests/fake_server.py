"""A server in this process whose workers have no model. A text tells its worker what to do."""

import os
import socket
import threading
import time
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from relatum._core.options import Options
from relatum._integrations.server.worker import SHORT_TEXT
from relatum._io.results.jsonl import json_line
from tests.documents import marked


def long(text):
    return text.ljust(SHORT_TEXT + 1)


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def _load(folder, on_progress):
    def answer(query):
        """Leaves a file named by the text's first word. A text with "hold" waits for a file "go"."""
        (folder / query.text.split()[0]).write_text(str(os.getpid()))
        on_progress(0.5)
        if "hold" in query.text:
            wait_until((folder / "go").exists)
        if "die" in query.text:
            os._exit(1)
        yield json_line({"explanations": []} if query.explain else marked(query.text, id=query.id).to_dict())

    return answer


@contextmanager
def serving(folder: Path, *, port=0, workers=1, queue_size=2, max_bytes=50_000, **options):
    """Gives a client of the server."""
    import httpx
    import uvicorn

    from relatum._integrations.server.app import create_app
    from relatum._integrations.server.pool import Pool

    pool, load = Pool(workers, queue_size), partial(_load, folder)
    app = create_app(
        pool, Options(**options), fingerprint=str(options), max_bytes=max_bytes, allowed_hosts=[]
    )
    server = uvicorn.Server(uvicorn.Config(app, log_config=None))
    with socket.create_server(("127.0.0.1", port)) as listener, pool.running(load, load):
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=[[listener]])
        thread.start()
        try:
            with httpx.Client(base_url=url, timeout=120, trust_env=False) as client:
                yield client
        finally:
            (folder / "go").touch()
            server.should_exit = True
            thread.join()
