"""Serves the installed applications on loopback until standard input closes.

Usage: serve.py APPS, where APPS is the folder that `install` prints. The first line of output is
JSON: the server's `origin`, its SQLite `database`, and the `corpus`, each page's name and address.
"""

import json
import sys
import tempfile
import threading
from pathlib import Path

CORPUS = {
    "dashboard": "/npm/@tabler/preview/dist/index.html",
    "todomvc": "/todomvc-with-items",
    "inbox": "/miniwob/miniwob/email-inbox.html?seed=1",
    "long-document": "/debian/usr/share/doc/python3.11/html/library/stdtypes.html",
    "admin-list": "/as-admin/admin/auth/user/",
    "admin-form": "/as-admin/admin/auth/user/5/change/",
    "web-components": "/pages/shoelace.html",
    "virtual-grid": "/pages/grid.html",
}


def main() -> None:
    apps = Path(sys.argv[1])
    sys.path.insert(0, str(apps / "python"))
    import project  # needs the Django that was just put on the path

    with tempfile.TemporaryDirectory() as folder:
        database = Path(folder) / "site.sqlite3"
        server = project.create_server(apps, database)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        origin = f"http://127.0.0.1:{server.server_port}"
        corpus = {name: origin + path for name, path in CORPUS.items()}
        print(
            json.dumps({"origin": origin, "database": str(database), "corpus": corpus}), flush=True
        )
        sys.stdin.read()


if __name__ == "__main__":
    main()
