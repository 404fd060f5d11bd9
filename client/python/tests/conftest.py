import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import psutil
import pytest

SHOP = """<!doctype html><title>Shop</title>
<label>Search <input id=q></label> <input type=password aria-label=Key>
<button onclick="out.append('Found ' + q.value); document.cookie = 'seen=1'; fetch('/missing')">Go</button>
<button onclick="out.append('Paid')">Pay</button> <a href=/popup target=_blank>Help</a>
<select aria-label=Size><option>S<option>L</select> <p id=out></p>
<script>out.append(document.cookie)</script>"""
PAGES = {"/": SHOP, "/popup": "<button onclick=window.close()>Dismiss</button>"}


@pytest.fixture(scope="session")
def site():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            page = f"<pre>{self.headers}" if self.path == "/headers" else PAGES.get(self.path)
            self.send_response(200 if page else 404)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            self.wfile.write((page or "").encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def eventually(holds):
    deadline = time.monotonic() + 60
    while not holds():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def is_running(process):
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def browsers_of(pid=None):
    """The main processes of the browsers that a process has started."""
    found = []
    for child in psutil.Process(pid).children(recursive=True):
        try:
            if child.parent().name() == "ace" and "--remote-debugging-port=0" in " ".join(
                child.cmdline()
            ):
                found.append(child)
        except psutil.Error:
            pass
    return found


@pytest.fixture
def endpoint():
    with subprocess.Popen(
        ["ace", "serve", "--port", "0"], stdout=subprocess.PIPE, text=True
    ) as server:
        yield server.stdout.readline().strip()
        server.terminate()
