"""Fuzzes the trace reader or the policy server with Atheris: `make fuzz`.

python fuzz_inputs.py traces|policies CORPUS [LIBFUZZER'S OPTIONS]
"""

import sys
import tempfile
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["iv4xrl"]):
    import decoders


def traces(scratch):
    """The input is a whole file, or else a record, which is tried as the header and as an event."""
    records = [decoders.bodies_of(trace) for trace in decoders.TRACES.values()]

    def decode(data):
        if data.startswith(b"\x89iv4"):
            decoders.read_trace(scratch, data)
        else:
            for before in ([], *(each[:1] for each in records)):
                decoders.read_trace(scratch, decoders.trace_of([*before, data]))

    return decode, [*decoders.TRACES.values(), *(body for each in records for body in each)]


def policies(scratch):
    """The input is tried as a whole request, and as the tail of each good one."""
    # Opening new spaces makes a server forget old ones, so calls go to a server of their own.
    opened, called = decoders.echoing_server(), decoders.echoing_server()
    calls = [call for _, call in decoders.CONVERSATIONS]

    def decode(data):
        decoders.ask_server(opened, data)
        decoders.ask_server(opened, decoders.request(decoders.OPEN_POLICY, b"", data))
        for kind, columns, _ in calls:
            decoders.ask_server(called, decoders.request(kind, columns, data))

    tails = [decoders.plain.pack(tail) for each in decoders.CONVERSATIONS for *_, tail in each]
    return decode, [*tails, *(message for each in decoders.REQUESTS for message in each)]


if __name__ == "__main__":
    target = {"traces": traces, "policies": policies}[sys.argv.pop(1)]
    corpus = Path(sys.argv[1])
    corpus.mkdir(parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile(dir=corpus.parent) as file:
        decode, seeds = target(Path(file.name))
        for index, seed in enumerate(seeds):
            (corpus / f"seed-{index}").write_bytes(seed)
        atheris.Setup(sys.argv, decode)
        atheris.Fuzz()
