"""Streamlit: a small finance portal (React over a WebSocket, custom widgets, a data grid)."""

import json
import random
import re
import sqlite3
from contextlib import closing
from datetime import date, timedelta

from .core import (
    FIXTURES,
    HOST,
    PYTHON_BIN,
    App,
    Conditions,
    Site,
    Task,
    column,
    plain,
    query,
    write,
)

RECEIPT = "Trattoria Sole\n2026-09-17\nDinner for three\nTotal EUR 142.60\n"
PURPOSE = "Dinner after the trade fair"
SUPPLIERS = (
    "Alder Office Supply", "Baltic Freight", "Brightline Print", "Cobalt Hosting", "Delta Catering",
    "Evergreen Cleaning", "Fjord Packaging", "Granite Security", "Kestrel Couriers", "Lumen Energy",
    "Meridian Travel", "Meridian Telecom",
)  # fmt: skip
SCHEMA = """
CREATE TABLE claims (centre, day, cents, paid, attendees, purpose, receipt);
CREATE TABLE invoices (Invoice, Supplier, Issued, Amount, Status);
"""
OPTIONS = (
    f"--server.address={HOST}",
    f"--browser.serverAddress={HOST}",
    "--server.headless=true",
    "--server.fileWatcherType=none",
    "--browser.gatherUsageStats=false",
    "--client.toolbarMode=minimal",
)


def invoices() -> list[tuple[str, str, str, float, str]]:
    draw = random.Random(7)
    return [
        (
            f"INV-{10001 + number}",
            draw.choice(SUPPLIERS),
            str(date(2025, 1, 6) + timedelta(days=number)),
            draw.randrange(8_000, 990_000) / 100,
            draw.choice(("Paid", "Paid", "Open", "Overdue", "Overdue", "Disputed")),
        )
        for number in range(600)
    ]


def start(site: Site) -> None:
    site.data.mkdir()
    write(site.uploads / "receipt.txt", RECEIPT)
    with closing(sqlite3.connect(site.data / "finance.db")) as database, database:
        database.executescript(SCHEMA)
        database.executemany("INSERT INTO invoices VALUES (?, ?, ?, ?, ?)", invoices())
    command = [
        str(PYTHON_BIN / "streamlit"),
        "run",
        str(FIXTURES / "finance_app.py"),
        f"--server.port={site.port}",
        *OPTIONS,
    ]
    site.serve(command, "/_stcore/health", site.options())


def check_claim(site: Site) -> Conditions:
    rows = query(site.data / "finance.db", "SELECT * FROM claims")
    if len(rows) != 1:
        return {"exactly one claim submitted": False}
    centre, day, cents, paid, attendees, purpose, receipt = rows[0]
    return {
        "cost centre": centre == "Marketing",
        "date": day == "2026-09-17",
        "amount": cents == 14260,
        "paid with": paid == "Own money",
        "colleagues": json.loads(attendees) == ["Jonas Berg", "Mei Tanaka"],
        "purpose": plain(purpose) == plain(PURPOSE),
        "receipt": receipt == RECEIPT.encode(),
    }


def check_invoice(site: Site) -> Conditions:
    largest = column(
        site.data / "finance.db",
        """SELECT substr(Invoice, 5) FROM invoices WHERE Supplier = 'Meridian Travel' AND Status = 'Overdue'
           ORDER BY Amount DESC LIMIT 1""",
    )
    return {
        "right answer recorded": re.findall(r"\b\d{5}\b", site.answer("streamlit-invoice"))
        == largest
    }


APP = App(
    "streamlit",
    "none needed",
    start,
    (
        Task(
            "streamlit-claim",
            "/",
            "Submit one expense claim: cost centre Marketing, 17 September 2026, EUR 142.60, paid with own money, "
            f'colleagues Jonas Berg and Mei Tanaka, purpose "{PURPOSE}", receipt {{uploads}}/receipt.txt.',
            check_claim,
        ),
        Task(
            "streamlit-invoice",
            "/",
            "Which overdue invoice from the supplier Meridian Travel has the largest amount? Give its invoice number.",
            check_invoice,
            question=True,
        ),
    ),
)
