"""RLlib's PPO on a Ray cluster whose nodes have Java and iv4xrl, but not your jars.

python examples/train_rllib.py RAY_ADDRESS com.acme.ShopEnv shop.jar lib/*.jar
"""

import shutil
import sys
import tempfile
from typing import Any

import ray
from ray.rllib.algorithms.ppo import PPOConfig
from ray.rllib.core.rl_module.default_model_config import DefaultModelConfig
from ray.tune.registry import register_env

import iv4xrl


def make_envs(config: dict[str, Any]) -> iv4xrl.VectorEnv:
    """Runs in each runner, whose working directory Ray has filled with the jars."""
    return iv4xrl.launch_vec(config["java_class"], config["num_envs"], classpath=["*.jar"])


def join_cluster(address: str, jars: list[str]) -> None:
    # Ray uploads a whole folder, less what .gitignore names, so the jars get one of their own.
    with tempfile.TemporaryDirectory() as folder:
        for jar in jars:
            shutil.copy(jar, folder)
        ray.init(address, runtime_env={"working_dir": folder})


def configure(java_class: str) -> PPOConfig:
    register_env("java", make_envs)
    config = PPOConfig()
    config.environment("java", env_config={"java_class": java_class})
    config.env_runners(
        num_env_runners=2, num_envs_per_env_runner=16, gym_env_vectorize_mode="vector_entry_point"
    )
    config.training(lr=1e-3, train_batch_size_per_learner=2048, minibatch_size=256, num_epochs=8)
    config.rl_module(model_config=DefaultModelConfig(fcnet_hiddens=[64, 64]))
    config.debugging(seed=0)
    return config


if __name__ == "__main__":
    address, java_class, *jars = sys.argv[1:]
    join_cluster(address, jars)
    algorithm = configure(java_class).build_algo()
    for _ in range(20):
        print("mean return:", algorithm.train()["env_runners"].get("episode_return_mean"))
    algorithm.stop()
