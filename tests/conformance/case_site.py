"""Serves a folder of cases on loopback, with the routes that README.md lists."""

from __future__ import annotations

import base64
import hashlib
import http.server
import mimetypes
import threading
import urllib.parse
from pathlib import Path

WEBSOCKET_GUID = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
DEMO_LOGIN = "Basic " + base64.b64encode(b"demo:demo").decode()


class Site:
    """`requests` has a line for each request so far: its Host header without the port, and its path."""

    def __init__(self, folder: Path) -> None:
        self.requests: list[str] = []
        self._closing = closing = threading.Event()
        site = self

        class Handler(http.server.BaseHTTPRequestHandler):
            def do_GET(self) -> None:
                site.requests.append(
                    self.headers.get("Host", "").partition(":")[0] + urllib.parse.unquote(self.path)
                )
                url = urllib.parse.urlsplit(self.path)
                query = dict(urllib.parse.parse_qsl(url.query))
                delay = int(query.get("ms", 0)) / 1000
                file = folder / Path(url.path).name
                if url.path == "/hang":
                    closing.wait(120)
                elif url.path in ("/slow", "/log"):
                    closing.wait(delay)
                    self.reply(
                        int(query.get("status", 200)), query.get("body", "").encode(), "text/plain"
                    )
                elif url.path == "/download":
                    disposition = f'attachment; filename="{query.get("name", "file")}"'
                    self.reply(
                        200,
                        b"a,b\n1,2\n",
                        "application/octet-stream",
                        {"Content-Disposition": disposition},
                    )
                elif url.path == "/private" and self.headers.get("Authorization") == DEMO_LOGIN:
                    self.reply(200, b"<h1>Staff rota</h1>", "text/html")
                elif url.path == "/private":
                    self.reply(401, b"", "text/html", {"WWW-Authenticate": 'Basic realm="staff"'})
                elif url.path == "/ws":
                    self.echo(delay)
                elif file.is_file():
                    body = file.read_bytes().replace(
                        b"{{OTHER_ORIGIN}}", site.other_origin.encode()
                    )
                    self.reply(200, body, mimetypes.guess_type(file)[0] or "text/plain")
                else:
                    self.reply(404, b"not found", "text/plain")

            def do_POST(self) -> None:
                self.rfile.read(int(self.headers.get("Content-Length", 0)))
                self.do_GET()

            def reply(
                self, status: int, body: bytes, kind: str, headers: dict[str, str] | None = None
            ) -> None:
                try:
                    self.send_response(status)
                    self.send_header("Content-Type", f"{kind}; charset=utf-8")
                    self.send_header("Content-Length", str(len(body)))
                    for name, value in (headers or {}).items():
                        self.send_header(name, value)
                    self.end_headers()
                    self.wfile.write(body)
                except ConnectionError:
                    pass  # the tab was closed first

            def echo(self, delay: float) -> None:
                """A WebSocket that sends each text of under 126 bytes back."""
                digest = hashlib.sha1(
                    (self.headers["Sec-WebSocket-Key"] + WEBSOCKET_GUID).encode()
                ).digest()
                try:
                    self.wfile.write(
                        b"HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                        b"Sec-WebSocket-Accept: " + base64.b64encode(digest) + b"\r\n\r\n"
                    )
                    while len(head := self.rfile.read(2)) == 2 and head[0] & 15 == 1:
                        mask = self.rfile.read(4)
                        text = bytes(
                            byte ^ mask[i % 4]
                            for i, byte in enumerate(self.rfile.read(head[1] & 127))
                        )
                        closing.wait(delay)
                        self.wfile.write(bytes([0x81, len(text)]) + text)
                except ConnectionError:
                    pass

            def log_message(self, *_: object) -> None:
                pass

        self._server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.origin = f"http://127.0.0.1:{self._server.server_port}"
        self.other_origin = f"http://localhost:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, daemon=True).start()

    def close(self) -> None:
        self._closing.set()
        self._server.shutdown()
