"""A module that trains imports this fixture."""

import pytest


@pytest.fixture(autouse=True)
def one_thread():
    """What a seeded run learns depends on the count, and threads crawl on a busy machine."""
    import torch

    torch.set_num_threads(1)
