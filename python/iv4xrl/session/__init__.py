"""One client's instances on one server: opening them, asking them, and losing them."""
