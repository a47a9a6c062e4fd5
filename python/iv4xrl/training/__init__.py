"""What `iv4xrl train` runs: PPO over any environment whose spaces have a fixed size.

The network takes a row of raw numbers (`observations`) and does all arithmetic on it itself
(`features`), so a saved model needs no other file. Its outputs map to actions in `actions`.
"""
