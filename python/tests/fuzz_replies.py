"""Fuzzes Python's decoding of replies with Atheris: `make fuzz`.

The first byte picks a decoder and a space of protocol/vectors.txt; the rest is a reply's tail.
Anything but a value or one of our errors is a finding.
"""

import contextlib
import struct
import sys
import warnings
from functools import partial
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["iv4xrl"]):
    import iv4xrl.api
from iv4xrl.session.recipe import Recipe
from iv4xrl.session.rejections import to_exception
from iv4xrl.session.servers import Connect
from iv4xrl.transports.link import LinkLostError, outcome
from iv4xrl.wire import infos, messages
from iv4xrl.wire.description import describe
from iv4xrl.wire.layout import Layout
from iv4xrl.wire.readers import BatchReader, single_reader
from test_protocol import VALUES, conversation

TAILS = {
    name: [
        reply[len(reply) - struct.unpack_from("<I", reply, 12)[0] :]
        for reply in [*conversation(name)][1]
    ]
    for name in [*VALUES, "batch"]
}


def read_batch(reader, tail):
    _, rewards, *_, info = reader.read(tail)
    return infos.batch(info, len(rewards))


def decoders():
    yield lambda tail: Layout.of_observations(describe(tail).observation_space, 2)
    yield lambda tail: to_exception(tail, Recipe(Connect(""), count=2))
    for name in VALUES:
        space = describe(outcome(messages.VALUE, TAILS[name][0])).observation_space
        one, two = (Layout.of_observations(space, rows) for rows in (1, 2))
        yield single_reader(one, memoryview(bytearray(one.end)))
        yield partial(read_batch, BatchReader(two, memoryview(bytearray(two.end))))


DECODERS = list(decoders())
SEEDS = [
    bytes([i]) + tail for i in range(len(DECODERS)) for tails in TAILS.values() for tail in tails
]


def decode(data):
    with contextlib.suppress(iv4xrl.BridgeError, LinkLostError), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        if data:
            DECODERS[data[0] % len(DECODERS)](outcome(messages.VALUE, data[1:]))


if __name__ == "__main__":
    corpus = Path(sys.argv[1])
    corpus.mkdir(parents=True, exist_ok=True)
    for index, seed in enumerate(SEEDS):
        (corpus / f"seed-{index}").write_bytes(seed)
    atheris.Setup(sys.argv, decode)
    atheris.Fuzz()
