#!/usr/bin/env python3
"""Writes the Python and TypeScript types from the schema, and Python's blocking form from its asyncio one.

The schema is PDL with three more words: `path`, `map of`, and `words` for what printing a value gives.
"""

from __future__ import annotations

import argparse
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path

CLIENT = Path(__file__).resolve().parent.parent
SCHEMAS = CLIENT.parent / "blink_ace/common/Ace.pdl", CLIENT / "schema/Client.pdl"
PACKAGE = CLIENT / "python/src/ace_browser"
NOTICE = "Written by client/schema/generate.py. Change its sources, and run it."
# These are written by the caller, and all others read.
INPUTS = "Launch", "Settings", "Step"
ROOTS = *INPUTS, "Field", "Receipt", "Tree", "Tab"
# Each plain type in Python and in TypeScript.
PLAIN = {
    "any": ("Any", "unknown"),
    "boolean": ("bool", "boolean"),
    "integer": ("int", "number"),
    "number": ("float", "number"),
    "path": ("str | PathLike[str]", "string"),
    "string": ("str", "string"),
    "words": ("str", "string"),
}
PROPERTY = re.compile(r"(optional )?(?:(array|map) of )?(\w+) (\w+)")


@dataclass
class Property:
    about: str
    is_optional: bool
    container: str | None
    kind: str
    name: str


@dataclass
class Type:
    about: str
    name: str
    base: str
    values: list[str] = field(default_factory=list)
    properties: list[Property] = field(default_factory=list)


def parse(text: str) -> list[Type]:
    types: list[Type] = []
    comments: list[str] = []
    is_in_type = False
    for line in text.splitlines():
        words, depth = line.strip(), len(line) - len(line.lstrip())
        if words.startswith("#"):
            comments.append(words[2:])
            continue
        about, comments = " ".join(comments), []
        if depth == 2:
            if is_in_type := words.startswith("type "):
                _, name, _, base = words.split()
                types.append(Type(about, name, base))
        elif depth == 6 and is_in_type and (match := PROPERTY.fullmatch(words)):
            types[-1].properties.append(
                Property(about, bool(match[1]), match[2], match[3], match[4])
            )
        elif depth == 6 and is_in_type:
            types[-1].values.append(words)
    return types


def used_types() -> list[Type]:
    types = [own for schema in SCHEMAS for own in parse(schema.read_text())]
    used: set[str] = set()
    more = set(ROOTS)
    while more:
        used |= more
        more = {p.kind for own in types if own.name in more for p in own.properties} - used
    return [own for own in types if own.name in used]


def snake(name: str) -> str:
    return re.sub("[A-Z]", lambda letter: "_" + letter[0].lower(), name)


def python_property(own: Property, is_input: bool) -> str:
    kind = PLAIN.get(own.kind, [own.kind])[0]
    if own.container == "map":
        kind = f"Mapping[str, {kind}]"
    elif own.container:
        kind = f"{'Sequence' if is_input else 'list'}[{kind}]"
    if is_input:
        kind = f"{kind} | None" if own.is_optional else f"Required[{kind}]"
    elif own.is_optional and own.container:
        kind += " = field(default_factory=list)"
    elif own.is_optional:
        kind += " = None" if own.kind == "any" else " | None = None"
    return f'    {snake(own.name)}: {kind}\n    """{own.about}"""\n'


def python_type(own: Type) -> str:
    if own.base != "object":
        values = ", ".join(f'"{value}"' for value in own.values)
        kind = f"Literal[{values}]" if values else PLAIN[own.base][0]
        return f'{own.name}: TypeAlias = {kind}\n"""{own.about}"""\n'
    is_input = own.name in INPUTS
    bases = (
        "TypedDict, total=False"
        if is_input
        else 'Struct, kw_only=True, omit_defaults=True, rename="camel"'
    )
    text = f'class {own.name}({bases}):\n    """{own.about}"""\n\n'
    text += "".join(python_property(p, is_input) for p in own.properties)
    printed = (p.name for p in own.properties if p.kind == "words")
    return text + "".join(
        f"\n    def __str__(self) -> str:\n        return self.{name}\n" for name in printed
    )


def python_types(types: list[Type]) -> str:
    head = f"""# {NOTICE}
\"\"\"What the calls take and give.\"\"\"

from __future__ import annotations

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Literal, Required, TypeAlias, TypedDict

from msgspec import Struct, field

"""
    return head + "\n\n".join(map(python_type, types))


def typescript_type(own: Type) -> str:
    head = f"/** {own.about} */\nexport "
    if own.base != "object":
        kind = " | ".join(f"'{value}'" for value in own.values) or PLAIN[own.base][1]
        return f"{head}type {own.name} = {kind};\n"
    text = f"{head}interface {own.name} {{\n"
    for p in own.properties:
        kind = PLAIN.get(p.kind, [p.kind])[-1]
        kind = {"array": f"{kind}[]", "map": f"Record<string, {kind}>", None: kind}[p.container]
        text += f"  /** {p.about} */\n  {p.name}{'?' * p.is_optional}: {kind};\n"
    return text + "}\n"


def blocking(source: str) -> str:
    source = source.replace("The asyncio form.", "The blocking form.").replace("_async(", "(")
    source = source.replace("from ._opening import Opening\n", "").replace("Opening[Self]", "Self")
    source = re.sub(r"Opening\((.*)\)", r"\1", source)
    source = re.sub(r"\b(async|await) ", "", source)
    source = re.sub(r"__a(enter|exit|iter|next)__", r"__\1__", source)
    source = source.replace("StopAsyncIteration", "StopIteration")
    return f"# {NOTICE}\n{source}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="fail if a file would change")
    only_checks = parser.parse_args().check
    types = used_types()
    files = {
        PACKAGE / "types.py": python_types(types),
        PACKAGE / "blocking.py": blocking((PACKAGE / "aio.py").read_text()),
        CLIENT / "typescript/src/types.ts": "\n".join(
            [f"// {NOTICE}\n", *map(typescript_type, types)]
        ),
    }
    for path, text in files.items():
        if not only_checks:
            path.write_text(text)
        elif path.read_text() != text:
            sys.exit(f"{path} is out of date. Run client/schema/generate.py.")


if __name__ == "__main__":
    main()
