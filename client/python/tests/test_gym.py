import os
import re
import signal

import gymnasium
import pytest
from conftest import browsers_of, eventually, is_running
from gymnasium.utils.env_checker import check_env

from ace_browser import NoBrowserError

MINIWOB = "ace_browser:ace/MiniWoB-v0"
pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def solve(observation):
    name = re.search(r'Click on the "(.*)" button', observation)[1]
    return "click " + re.search(rf'\[(\d+) button "{name}"', observation)[1]


def has_paid(page, _):
    is_paid = "Paid" in page.read().text
    return float(is_paid), is_paid


@pytest.fixture(params=["miniwob", "shop"])
def spec(request, site):
    if request.param == "miniwob":
        return {"id": MINIWOB, "task": "click-button"}, solve
    return {
        "id": "ace_browser:ace/Browser-v0",
        "url": site,
        "reward": has_paid,
    }, lambda _: "click Pay"


def test_the_checker_passes(spec):
    with gymnasium.make(**spec[0]) as env:
        check_env(env.unwrapped)


@pytest.mark.parametrize("mode", ["sync", "async"])
def test_a_vector_environment_plays_and_resets_by_itself(spec, mode):
    options, policy = spec
    envs = gymnasium.make_vec(num_envs=2, vectorization_mode=mode, **options)
    first, _ = envs.reset(seed=1)
    assert first in envs.observation_space
    _, rewards, ended, _, infos = envs.step((policy(first[0]), "nonsense"))
    assert (list(rewards), list(ended), list(infos["ok"])) == ([1, 0], [True, False], [True, False])
    second, rewards, *_ = envs.step(("", policy(first[1])))
    assert list(rewards) == [0, 1]
    assert envs.step((policy(second[0]), ""))[1][0] == 1
    envs.close()


def test_a_seed_names_a_problem_and_a_script_earns_nothing():
    with gymnasium.make(MINIWOB, task="click-button") as env:
        one, other, again = (env.reset(seed=seed) for seed in (1, 2, 1))
        assert one == again != other and one[1]["goal"] in one[0]
        _, reward, ended, _, info = env.step("eval core.endEpisode(1)")
        assert (reward, ended, info["ok"]) == (0, False, False)
        assert env.step("reload")[1:3] == (0, True)
    with pytest.raises(ValueError, match="nearest are click-button"):
        gymnasium.make(MINIWOB, task="click_buton")


def test_a_reset_is_a_clean_context_and_a_new_browser_only_after_a_death(site):
    others = set(browsers_of())
    with gymnasium.make("ace_browser:ace/Browser-v0", url=site, reward=has_paid) as env:
        env.reset()
        [browser] = set(browsers_of()) - others
        assert "seen=1" in env.step("click Go\nreload")[0]
        assert "Dismiss" in env.step("click Help")[0]
        assert "Search" in env.step("click Dismiss")[0]
        assert "seen=1" not in env.reset()[0]
        assert set(browsers_of()) - others == {browser}

        os.killpg(browser.pid, signal.SIGKILL)
        eventually(lambda: not is_running(browser))
        with pytest.raises(NoBrowserError):
            env.step("click Pay")
        env.reset()
        assert env.step("click Pay")[1:3] == (1, True)
