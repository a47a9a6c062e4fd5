"""Prints numpy_vectors.txt: a seed, then calls on one generator, each with its result."""

import numpy as np

RANGES = [(0, 2**bits + step) for bits in (1, 8, 16, 31, 32, 33, 62) for step in (-1, 0, 1)]
RANGES += [(-5, 5), (-(2**31), 2**31 - 1), (0, 3 * 2**30), (0, 2**63 - 1), (-(2**63), 2**63 - 1)]
RANGES += [(-(2**62), 2**63 - 1), (-(2**63), 1)]

for seed in (0, 42, 2**64 - 1, 2**199 + 3**120):
    rng = np.random.default_rng(seed)
    print("seed", seed, "=")
    for index, (low, high) in enumerate(RANGES):
        # An odd count leaves half of a 64-bit draw buffered across the calls that follow.
        print("integers", low, high, "=", *(rng.integers(low, high) for _ in range(5)))
        if index % 4 == 0:
            print("random =", rng.random().hex())
        elif index % 4 == 1:
            print("uniform -0.05 7.5 =", rng.uniform(-0.05, 7.5).hex())
        elif index % 4 == 2:
            print("permutation", index, "=", *rng.permutation(index))
        else:
            items = list(range(index))
            rng.shuffle(items)
            print("shuffle", index, "=", *items)
