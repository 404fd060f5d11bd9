"""The space of all text. Gymnasium's own has a fixed alphabet, which no web page keeps to."""

import multiprocessing
import string
from collections.abc import Sequence
from typing import Any

from gymnasium import Space
from gymnasium.vector import utils

LONGEST = 1 << 20
"""In bytes of UTF-8, for a vector environment's shared memory."""
SIZE = 4
SLOT = SIZE + LONGEST


class AnyText(Space[str]):
    """Any string. A sample is a few random letters."""

    def __init__(self, seed: int | None = None) -> None:
        super().__init__(dtype=str, seed=seed)

    @property
    def is_np_flattenable(self) -> bool:
        return False

    def sample(self, mask: Any = None, probability: Any = None) -> str:
        return "".join(self.np_random.choice(list(string.ascii_lowercase), 8))

    def contains(self, x: Any) -> bool:
        return isinstance(x, str)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, AnyText)

    def __repr__(self) -> str:
        return "AnyText()"


class SharedTexts(Sequence[str]):
    """A vector environment reads its shared memory once, and expects to see each later write."""

    def __init__(self, memory: Any) -> None:
        self._memory = memoryview(memory).cast("B")

    def __len__(self) -> int:
        return len(self._memory) // SLOT

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return tuple(self)[index]
        slot = self._memory[range(len(self))[index] * SLOT :]
        return str(slot[SIZE : SIZE + int.from_bytes(slot[:SIZE])], "utf-8")

    def __deepcopy__(self, _: object) -> tuple[str, ...]:
        return tuple(self)


@utils.create_shared_memory.register(AnyText)
def _create(space: AnyText, n: int = 1, ctx: Any = multiprocessing) -> Any:
    return ctx.RawArray("B", n * SLOT)


@utils.read_from_shared_memory.register(AnyText)
def _read(space: AnyText, shared_memory: Any, n: int = 1) -> Any:
    return SharedTexts(shared_memory)


@utils.write_to_shared_memory.register(AnyText)
def _write(space: AnyText, index: int, value: str, shared_memory: Any) -> None:
    text = value.encode()
    if len(text) > LONGEST:
        raise ValueError("an observation is over 1 MiB; give a budget, or shared_memory=False")
    filled = len(text).to_bytes(SIZE) + text
    memoryview(shared_memory).cast("B")[index * SLOT : index * SLOT + len(filled)] = filled
