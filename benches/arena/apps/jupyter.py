"""JupyterLab: notebooks and files (Lumino widgets, CodeMirror, context menus)."""

import json
from typing import Any

from .core import HOST, PASSWORD, PYTHON_BIN, App, Conditions, Site, Task, write

NOTEBOOK = "finance/budget-forecast.ipynb"
CELLS = (
    ("markdown", "# Budget forecast\nProjected running costs for the next three years."),
    ("code", "base_cost = 184000\ngrowth_rate = 0.03\nyears = 3"),
    (
        "code",
        "costs = [round(base_cost * (1 + growth_rate) ** year) for year in range(1, years + 1)]\ncosts",
    ),
    ("code", 'print("Total:", sum(costs))'),
)
TOTAL = sum(round(184000 * 1.045**year) for year in (1, 2, 3))
NOTE = "Reviewed by Dana"
REPORTS = {
    "sales-2024.csv": "quarter,revenue\nQ1,310\nQ2,295\nQ3,342\nQ4,401\n",
    "sales-2025.csv": "quarter,revenue\nQ1,355\nQ2,348\nQ3,390\nQ4,452\n",
    "sales-2026.csv": "quarter,revenue\nQ1,398\nQ2,411\n",
    "scratch.txt": "numbers to double-check\n",
    "untitled.md": "# Sales summary\n\nRevenue grew every year.\n",
}
TIDIED = {
    "archive/sales-2024.csv": REPORTS["sales-2024.csv"],
    "archive/sales-2025.csv": REPORTS["sales-2025.csv"],
    "sales-2026.csv": REPORTS["sales-2026.csv"],
    "summary.md": REPORTS["untitled.md"],
}


def notebook() -> dict[str, object]:
    unrun: dict[str, object] = {"outputs": [], "execution_count": None}
    cells = [
        {
            "id": f"cell-{number}",
            "cell_type": kind,
            "metadata": {},
            "source": source,
            **(unrun if kind == "code" else {}),
        }
        for number, (kind, source) in enumerate(CELLS)
    ]
    kernel = {"name": "python3", "display_name": "Python 3 (ipykernel)", "language": "python"}
    return {"cells": cells, "metadata": {"kernelspec": kernel}, "nbformat": 4, "nbformat_minor": 5}


def start(site: Site) -> None:
    files = site.data / "files"
    write(files / NOTEBOOK, json.dumps(notebook()))
    for name, text in REPORTS.items():
        write(files / "reports" / name, text)
    config = {
        "ServerApp": {
            "ip": HOST,
            "port": site.port,
            "port_retries": 0,
            "root_dir": str(files),
            "allow_root": True,
            "terminals_enabled": False,
            "jpserver_extensions": {"jupyter_lsp": False},
        },
        "IdentityProvider": {"token": PASSWORD},
        "FileContentsManager": {"delete_to_trash": False},
        "LabApp": {
            "open_browser": False,
            "news_url": None,
            "extension_manager": "readonly",
            "check_for_updates_class": "jupyterlab.NeverCheckForUpdate",
        },
    }
    write(site.data / "config.json", json.dumps(config))
    write(
        site.data
        / ".jupyter/lab/user-settings/@jupyterlab/apputils-extension/notification.jupyterlab-settings",
        json.dumps({"fetchNews": "false", "checkForUpdates": False}),
    )
    site.serve(
        [PYTHON_BIN / "jupyter-lab", f"--config={site.data / 'config.json'}"],
        "/api",
        site.options(),
    )


def check_notebook(site: Site) -> Conditions:
    path = site.data / "files" / NOTEBOOK
    if not path.exists():
        return {"notebook exists": False}
    cells: list[Any] = [
        cell for cell in json.loads(path.read_text())["cells"] if "".join(cell["source"]).strip()
    ]
    code = [
        "".join("".join(cell["source"]).split()) for cell in cells if cell["cell_type"] == "code"
    ]
    wanted = [
        "".join(source.replace("0.03", "0.045").split()) for kind, source in CELLS if kind == "code"
    ]
    printed = "".join(
        "".join(output.get("text", "")) for cell in cells for output in cell.get("outputs", [])
    )
    return {
        "only the growth rate changed in the code": code == wanted,
        "saved output is for the new rate": f"Total: {TOTAL}" in printed,
        "closing Markdown cell": any(
            c["cell_type"] == "markdown" and NOTE in "".join(c["source"]) for c in cells[-1:]
        ),
    }


def check_files(site: Site) -> Conditions:
    root = site.data / "files" / "reports"
    paths = [
        path
        for path in root.rglob("*")
        if path.is_file() and ".ipynb_checkpoints" not in path.parts
    ]
    found = {str(path.relative_to(root)): path.read_text(errors="replace") for path in paths}
    return {name: found.get(name) == text for name, text in TIDIED.items()} | {
        "no other files": found.keys() <= TIDIED.keys()
    }


APP = App(
    "jupyter",
    f"token {PASSWORD}",
    start,
    (
        Task(
            "jupyter-notebook",
            "/lab/workspaces/budget",
            f"Open the notebook {NOTEBOOK}, change growth_rate to 0.045 and run all cells. Add a Markdown cell at "
            f'the end that says "{NOTE}", and save the notebook with its new outputs.',
            check_notebook,
        ),
        Task(
            "jupyter-files",
            "/lab/workspaces/reports",
            "Tidy the folder reports with the file browser: create a folder named archive in it, move sales-2024.csv "
            "and sales-2025.csv into that, rename untitled.md to summary.md, and delete scratch.txt.",
            check_files,
        ),
    ),
)
