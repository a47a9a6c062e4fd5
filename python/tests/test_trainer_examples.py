"""Each trainer's example really learns. On CartPole, chance gets a return of about 22."""

import runpy
import subprocess
import tempfile
from pathlib import Path

import pytest

from iv4xrl.jvm import java
from threads import one_thread  # noqa: F401

pytestmark = [pytest.mark.slow, pytest.mark.timeout(900)]

EXAMPLES = Path(__file__).parents[2] / "examples"


def printed_returns(example, capsys):
    runpy.run_path(str(EXAMPLES / example), run_name="__main__")
    lines = (line.partition(": ") for line in capsys.readouterr().out.splitlines())
    return {name: float(value) for name, _, value in lines if name in ("CartPole", "GridWorld")}


def test_stable_baselines3_solves_cartpole_and_grid_world(capsys):
    returns = printed_returns("train_sb3.py", capsys)
    assert returns["CartPole"] >= 475
    assert returns["GridWorld"] >= 0.95


@pytest.mark.parametrize("example", ["train_cleanrl.py", "train_torchrl.py"])
def test_a_hand_written_loop_and_a_torchrl_collector_learn_cartpole(example, capsys):
    assert printed_returns(example, capsys)["CartPole"] >= 200


@pytest.fixture
def two_nodes(monkeypatch):
    """A Ray cluster that talks to nothing but loopback. Each node has room for one runner."""
    # Unix sockets need a shorter path than tmp_path.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        monkeypatch.setenv("RAY_TMPDIR", folder)
        monkeypatch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        # On any system, this is what keeps Ray's nodes on 127.0.0.1.
        monkeypatch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
        import ray
        from ray.cluster_utils import Cluster

        # Even with statistics off, the API server asks cloud metadata addresses where it runs.
        monkeypatch.setattr("ray._private.node.Node.start_api_server", lambda *_, **__: None)
        monkeypatch.setattr("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False)
        monkeypatch.setattr("ray.tune.trainable.trainable.DEFAULT_STORAGE_PATH", folder)
        cluster = Cluster()
        try:
            for _ in range(2):
                cluster.add_node(num_cpus=1, include_dashboard=False)
            yield cluster
        finally:
            ray.shutdown()
            cluster.shutdown()


def test_rllib_learns_on_two_nodes_from_a_jar_that_only_the_driver_had(
    two_nodes, compiled, tmp_path
):
    import psutil
    import ray

    jar = tmp_path / "quiz.jar"
    subprocess.run([java.find("jar"), "cf", jar, "-C", compiled("trainees"), "."], check=True)
    example = runpy.run_path(str(EXAMPLES / "train_rllib.py"))
    example["join_cluster"](two_nodes.address, [str(jar)])
    jar.unlink()
    config = example["configure"]("trainees.Quiz$Plain")
    algorithm = config.env_runners(sample_timeout_s=300).build_algo()

    def whereabouts(runner):
        envs = runner.env.unwrapped
        return ray.get_runtime_context().get_node_id(), envs.server_pid, envs.num_envs

    runners = algorithm.env_runner_group.foreach_env_runner(whereabouts, local_env_runner=False)
    nodes, jvms, sizes = zip(*runners, strict=True)
    assert (len(set(nodes)), len(set(jvms)), sizes) == (2, 2, (16, 16))
    returns = [algorithm.train()["env_runners"]["episode_return_mean"]]
    while returns[-1] < 0.9 and len(returns) < 15:
        returns.append(algorithm.train()["env_runners"]["episode_return_mean"])
    processes = [psutil.Process(pid) for pid in jvms]
    algorithm.stop()
    assert returns[0] < 0.5
    assert returns[-1] >= 0.9
    assert psutil.wait_procs(processes, timeout=30)[1] == []
