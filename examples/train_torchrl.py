"""A TorchRL collector feeds PPO from a Java vector environment."""

import gymnasium as gym
import torch
from tensordict.nn import InteractionType, TensorDictModule
from torch.distributions import Categorical
from torchrl.collectors import Collector
from torchrl.envs import GymWrapper, RewardSum
from torchrl.modules import MLP, ProbabilisticActor, ValueOperator
from torchrl.objectives import ClipPPOLoss
from torchrl.objectives.value import GAE

import iv4xrl  # noqa: F401  (registers the ids)

BATCH, BATCHES = 1024, 50


def train() -> float:
    """Returns the mean return of the last 20 episodes."""
    torch.manual_seed(0)
    envs = gym.make_vec("iv4xrl/CartPole-v1", num_envs=16, autoreset_mode="SameStep")
    env = GymWrapper(envs, categorical_action_encoding=True).append_transform(RewardSum())
    env.set_seed(0)

    actor = ProbabilisticActor(
        TensorDictModule(MLP(4, 2, num_cells=[64, 64]), ["observation"], ["logits"]),
        in_keys=["logits"],
        distribution_class=Categorical,
        default_interaction_type=InteractionType.RANDOM,
        return_log_prob=True,
    )
    critic = ValueOperator(MLP(4, 1, num_cells=[64, 64]), ["observation"])
    advantage = GAE(gamma=0.98, lmbda=0.9, value_network=critic)
    loss = ClipPPOLoss(actor, critic, entropy_bonus=False, normalize_advantage=True)
    optimizer = torch.optim.Adam(loss.parameters(), 2e-3)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, BATCHES)

    returns: list[float] = []
    collector = Collector(
        env,
        actor,
        frames_per_batch=BATCH,
        total_frames=BATCH * BATCHES,
        auto_register_policy_transforms=True,
    )
    for batch in collector:
        in_order = batch["next"].transpose(0, 1)
        returns += in_order["episode_reward"][in_order["done"]].tolist()
        with torch.no_grad():
            steps = advantage(batch).reshape(-1)
        for _ in range(8):
            for rows in torch.randperm(BATCH).chunk(4):
                losses = loss(steps[rows])
                optimizer.zero_grad()
                (losses["loss_objective"] + losses["loss_critic"]).backward()
                optimizer.step()
        schedule.step()
    collector.shutdown()
    return sum(returns[-20:]) / 20


if __name__ == "__main__":
    print("CartPole:", train())
