"""What `iv4xrl play` runs: a player chooses actions, and screens show the episode."""
