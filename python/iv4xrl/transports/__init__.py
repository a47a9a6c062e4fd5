"""The two ways in which a message reaches the server: ZeroMQ, and the shared-memory lane."""
