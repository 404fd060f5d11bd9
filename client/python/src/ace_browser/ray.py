"""Episodes across a Ray cluster. It needs the extra `ray`, on every node.

Each episode is one Ray task, so Ray places it, and runs it again if its node or its browser dies.
"""

import uuid
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

import gymnasium
import ray
from tqdm.auto import tqdm

from .errors import NoBrowserError, PageFaultError

Env = gymnasium.Env[str, str]
Policy = Callable[[str, dict[str, Any]], str]
"""From an observation and its `info` to an action."""


@dataclass
class Episode:
    seed: int
    reward: float = 0
    """The sum over its steps."""
    terminated: bool = False
    """It came to its end, and not to a limit or an error."""
    actions: list[str] = field(default_factory=list)
    observations: list[str] = field(default_factory=list)
    """The one before each action, and the last."""
    error: str | None = None
    """Why it could not be run. It then has no steps."""


def run_episodes(
    make_env: Callable[[], Env],
    policy: Policy,
    seeds: Iterable[int],
    *,
    max_steps: int = 100,
    progress: bool = True,
    **task_options: Any,
) -> Iterator[Episode]:
    """Yields one episode for each seed, exactly once, in the order in which they end.

    An episode may have been begun more than once. `task_options` are Ray's, such as `num_cpus` (1)
    and `max_retries` (3). Each worker keeps its environment, and so its browser, between episodes.
    """
    options = {"retry_exceptions": [NoBrowserError, PageFaultError], **task_options}
    task: Any = ray.remote(_play).options(**options)
    run, shared = uuid.uuid4(), [ray.put(part) for part in (make_env, policy)]
    waiting = {task.remote(run, *shared, seed, max_steps): seed for seed in seeds}
    try:
        with tqdm(total=len(waiting), unit="episode", disable=not progress) as bar:
            while waiting:
                [ended], _ = ray.wait(list(waiting))
                seed = waiting.pop(ended)
                try:
                    episode = ray.get(ended)
                except ray.exceptions.RayError as error:
                    episode = Episode(seed, error=repr(getattr(error, "cause", error)))
                bar.update()
                yield episode
    finally:
        for unwanted in waiting if ray.is_initialized() else ():
            ray.cancel(unwanted)


_environments: dict[uuid.UUID, Env] = {}
"""A worker's own, for the latest run that it has served."""


def _environment(run: uuid.UUID, make_env: Callable[[], Env]) -> Env:
    if run not in _environments:
        while _environments:
            _environments.popitem()[1].close()
        _environments[run] = make_env()
    return _environments[run]


def _play(
    run: uuid.UUID, make_env: Callable[[], Env], policy: Policy, seed: int, max_steps: int
) -> Episode:
    env = _environment(run, make_env)
    observation, info = env.reset(seed=seed)
    episode, truncated = Episode(seed, observations=[observation]), False
    while len(episode.actions) < max_steps and not (episode.terminated or truncated):
        episode.actions.append(policy(observation, info))
        observation, reward, episode.terminated, truncated, info = env.step(episode.actions[-1])
        episode.observations.append(observation)
        episode.reward += float(reward)
    return episode
