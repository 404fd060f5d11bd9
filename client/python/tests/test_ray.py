import os
import re
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import gymnasium
import pytest
from conftest import browsers_of, eventually, is_running

# Ray then stays on loopback, and reports to nobody.
os.environ.update(RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0", RAY_USAGE_STATS_ENABLED="0")

import ray
from ray.cluster_utils import Cluster

from ace_browser.ray import run_episodes


@pytest.fixture
def cluster():
    node = {"num_cpus": 1, "object_store_memory": 100 << 20, "node_ip_address": "127.0.0.1"}
    cluster = Cluster(initialize_head=True, head_node_args={**node, "include_dashboard": False})
    second = cluster.add_node(**node)
    ray.init(address=cluster.address, log_to_driver=False)
    yield cluster, second
    ray.shutdown()
    cluster.shutdown()


def test_every_episode_is_reported_once_though_a_browser_and_a_node_are_killed(
    cluster, tmp_path, capsys
):
    cluster, second = cluster
    second_id = second.node_id

    def make_env():
        return gymnasium.make("ace_browser:ace/MiniWoB-v0", task="click-button")

    def policy(observation, _):
        """The first episode on each node stops in its middle, and says in which process."""
        is_second = ray.get_runtime_context().get_node_id() == second_id
        stop = tmp_path / ("second" if is_second else "head")
        with (tmp_path / "begun").open("a") as begun:
            begun.write("x")
        if not stop.exists():
            stop.symlink_to(str(os.getpid()))
            (tmp_path / str(os.getpid())).touch()
            while not (tmp_path / "go").exists():
                time.sleep(0.05)
        name = re.search(r'Click on the "(.*)" button', observation)[1]
        return "click " + re.search(rf'\[(\d+) button "{name}"', observation)[1]

    def kill():
        eventually(lambda: (tmp_path / "head").exists() and (tmp_path / "second").exists())
        head, other = (int(os.readlink(tmp_path / name)) for name in ("head", "second"))
        [killed], [orphan] = browsers_of(head), browsers_of(other)
        os.killpg(killed.pid, signal.SIGKILL)
        cluster.remove_node(second, allow_graceful=False)
        eventually(lambda: not any(map(is_running, (killed, orphan))))

    with ThreadPoolExecutor() as pool:
        killing = pool.submit(kill)
        killing.add_done_callback(lambda _: (tmp_path / "go").touch())
        episodes = list(run_episodes(make_env, policy, range(8)))
        killing.result()
    assert sorted((own.seed, own.reward, own.error) for own in episodes) == [
        (n, 1, None) for n in range(8)
    ]
    assert len((tmp_path / "begun").read_text()) == 8 + 2
    assert "8/8" in capsys.readouterr().err

    [failed] = run_episodes(make_env, lambda *_: 1 / 0, [5], progress=False)
    assert failed.seed == 5 and "ZeroDivisionError" in failed.error
