"""PPO in one file, in the manner of CleanRL. Only the id says that the environment is Java."""

import gymnasium as gym
import torch
from torch import nn
from torch.distributions import Categorical

import iv4xrl  # noqa: F401  (registers the ids)

ENVS, STEPS, ROLLOUTS, EPOCHS, MINIBATCHES = 16, 64, 50, 8, 4
GAMMA, LAMBDA, CLIP, RATE = 0.98, 0.9, 0.2, 2e-3


def network(outputs: int) -> nn.Module:
    layers = nn.Linear(4, 64), nn.Tanh(), nn.Linear(64, 64), nn.Tanh(), nn.Linear(64, outputs)
    return nn.Sequential(*layers)


def train() -> float:
    """Returns the mean return of the last 20 episodes."""
    torch.manual_seed(0)
    envs = gym.wrappers.vector.RecordEpisodeStatistics(
        gym.make_vec("iv4xrl/CartPole-v1", num_envs=ENVS), buffer_length=20
    )
    actor, critic = network(2), network(1)
    optimizer = torch.optim.Adam([*actor.parameters(), *critic.parameters()], RATE)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0, ROLLOUTS)
    observation = torch.as_tensor(envs.reset(seed=0)[0])
    ended = torch.zeros(ENVS, dtype=torch.bool)

    for _ in range(ROLLOUTS):
        rollout = []
        with torch.no_grad():
            for _ in range(STEPS):
                action = Categorical(logits=actor(observation)).sample()
                after, reward, terminated, truncated = map(torch.as_tensor, envs.step(action)[:4])
                # The step after an episode's end only resets, so nothing is learned from it.
                rollout.append((observation, action, reward.float(), after, terminated, ~ended))
                observation, ended = after, terminated | truncated
            seen, actions, rewards, afters, ends, real = map(
                torch.stack, zip(*rollout, strict=True)
            )
            old = Categorical(logits=actor(seen)).log_prob(actions)
            values = critic(seen).squeeze(-1)
            gains = (rewards + GAMMA * critic(afters).squeeze(-1) * ~ends - values) * real
            for step in reversed(range(STEPS - 1)):
                gains[step] += GAMMA * LAMBDA * gains[step + 1] * real[step]
        data = [each[real] for each in (seen, actions, old, gains, gains + values)]

        for _ in range(EPOCHS):
            for rows in torch.randperm(len(data[0])).chunk(MINIBATCHES):
                state, action, before, gain, target = (each[rows] for each in data)
                gain = (gain - gain.mean()) / (gain.std() + 1e-8)
                ratio = (Categorical(logits=actor(state)).log_prob(action) - before).exp()
                loss = -torch.min(ratio * gain, ratio.clamp(1 - CLIP, 1 + CLIP) * gain).mean()
                loss += (critic(state).squeeze(-1) - target).square().mean()
                optimizer.zero_grad()
                loss.backward()
                optimizer.step()
        schedule.step()

    envs.close()
    return float(sum(envs.return_queue) / len(envs.return_queue))


if __name__ == "__main__":
    print("CartPole:", train())
