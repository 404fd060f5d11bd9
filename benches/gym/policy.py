"""One scripted policy for both sides. It sees the goal, and the page's controls in their order."""

import re
from collections.abc import Iterator
from typing import NamedTuple

TASKS = (
    "click-button",
    "click-checkboxes",
    "click-option",
    "enter-text",
    "login-user",
    "choose-list",
)


class Control(NamedTuple):
    id: str
    role: str
    name: str


class Move(NamedTuple):
    verb: str
    """`click`, `write` or `choose`."""
    role: str
    which: str | int
    """A name, or a place among the controls of that role."""
    text: str = ""

    def target(self, controls: list[Control]) -> str:
        alike = [own for own in controls if own.role == self.role]
        if isinstance(self.which, int):
            return alike[self.which].id
        return next(own.id for own in alike if own.name == self.which)


def moves(task: str, goal: str) -> Iterator[Move]:
    quoted = re.findall(r'"(.*?)"', goal)
    chosen = re.match(r"Select (.*) and click", goal.replace(" from the list", ""))
    if task == "click-button":
        yield Move("click", "button", quoted[0])
        return
    if task == "choose-list" and chosen:
        yield Move("choose", "combobox", 0, chosen[1])
    elif chosen:
        role = "radio" if task == "click-option" else "checkbox"
        yield from (
            Move("click", role, name) for name in chosen[1].split(", ") if name != "nothing"
        )
    else:
        yield from (Move("write", "textbox", place, text) for place, text in enumerate(quoted))
    yield Move("click", "button", 0)
