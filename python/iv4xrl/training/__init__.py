"""What `iv4xrl train` runs: Stable-Baselines3's algorithms over a vector environment.

The network takes a row of raw numbers (`observations`) and does all arithmetic on it itself
(`features`), so a saved model needs no other file. Its outputs map to actions in `actions`.

Stable-Baselines3 provides the networks, the buffers, the updates and the file. Its loops that
collect steps work on each instance in Python, so `rollouts` and `replay` take their place.
"""
