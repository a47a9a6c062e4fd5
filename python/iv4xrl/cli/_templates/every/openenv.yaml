spec_version: 1
name: "my-env"
version: "0.1.0"
type: space
runtime: fastapi
port: 8000
validation:
  reward:
    # Keep this in step with the environment's rewards.
    range: [0.0, 1.0]
    floor_margin: 0.1
  resources:
    cpu: 1.0
    memory_mb: 1024
    disk_mb: 2048
    episode_timeout_s: 60.0
  capabilities:
    verifier:
      kind: reward_channel
  types:
    tags: [java]
