"""Damaged traces and policy requests get a clear error, in little memory."""

import contextlib
import os
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import decoders
import iv4xrl
from damage import grafted, spliced
from decoders import CONVERSATIONS, REQUESTS, TRACES, ask_server, bodies_of, read_trace, trace_of
from iv4xrl.policies.answers import OPEN_POLICY
from iv4xrl.traces import Trace, TraceError, replay
from iv4xrl.wire import messages, plain

quick = settings(derandomize=True, deadline=None, max_examples=3000 if os.getenv("SOAK") else 100)
each_trace = pytest.mark.parametrize("name", TRACES)


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("damaged") / "run.trace"


@contextlib.contextmanager
def little_memory(mebibytes=16):
    tracemalloc.start()
    try:
        yield
        assert tracemalloc.get_traced_memory()[1] < mebibytes << 20
    finally:
        tracemalloc.stop()


@each_trace
@quick
@given(data=st.data())
def test_a_damaged_trace_gives_only_events_that_were_recorded(path, name, data):
    whole, damaged = read_trace(path, TRACES[name]), data.draw(spliced(TRACES[name]))
    with little_memory():
        events = read_trace(path, damaged)
    assert repr(events) == repr(whole[: len(events)])


@each_trace
@quick
@given(data=st.data())
def test_a_bad_record_with_a_good_checksum_costs_no_event_before_it(path, name, data):
    bodies = bodies_of(TRACES[name])
    index = data.draw(st.sampled_from(range(len(bodies))))
    before = read_trace(path, trace_of(bodies[:index]))
    bodies[index] = data.draw(spliced(bodies[index]))
    with little_memory():
        events = read_trace(path, trace_of(bodies))
    assert repr(events[: len(before)]) == repr(before)


@pytest.fixture(scope="module", params=TRACES)
def sample(request, server):
    """A sample's records, and the environment that it was recorded on."""
    header = Trace(decoders.SAMPLES / f"{request.param}.trace").header
    keywords = {"config": header.config, "max_episode_steps": header.max_episode_steps}
    if header.num_envs:
        env = iv4xrl.connect_vec(
            server.address, header.environment, num_envs=header.num_envs, **keywords
        )
    else:
        env = iv4xrl.connect(server.address, header.environment, **keywords)
    with env:
        yield [plain.unpack(body) for body in bodies_of(TRACES[request.param])], env


@quick
@given(data=st.data())
def test_a_trace_with_any_value_in_any_place_gets_a_verdict_or_is_refused(path, sample, data):
    (header, *events), env = sample
    index = data.draw(st.sampled_from(range(len(events))))
    intact = sum(kind in ("step", "recv") for kind, *_ in events[:index])
    events[index] = data.draw(grafted(events[index]))
    path.write_bytes(trace_of(map(plain.pack, [header, *events])))
    with contextlib.suppress(TraceError):
        verdict = replay(Trace(path), env)
        assert verdict.steps >= intact, verdict


@pytest.mark.parametrize("index", range(len(REQUESTS)))
@quick
@given(data=st.data())
def test_the_policy_server_answers_a_damaged_request_and_then_a_good_one(index, data):
    answers, good = decoders.echoing_server(), REQUESTS[index]
    expected = answers.to(good[1])
    assert messages.HEADER.unpack_from(expected)[2] == messages.TRANSITION
    step = data.draw(st.integers(0, 1))
    kind, columns, tail = CONVERSATIONS[index][step]
    remade = grafted(tail).map(lambda each: decoders.request(kind, columns, plain.pack(each)))
    message = data.draw(spliced(good[step]) | remade)
    with little_memory():
        ask_server(answers, message)
    assert answers.to(good[1]) == expected


HUGE = ["Box", "uint8", [10**8], b"\0", b"\xff"]


@pytest.mark.parametrize("space", [HUGE, ["Sequence", HUGE, False]], ids=["box", "sequence"])
def test_the_policy_server_refuses_a_huge_space_before_it_builds_it(space):
    message = decoders.request(OPEN_POLICY, b"", plain.pack([space, space]))
    with little_memory():
        assert b"max_message_bytes" in decoders.echoing_server().to(message)


def test_nested_lists_that_each_claim_the_whole_input_take_bounded_memory(path):
    """msgpack 1.1 would allocate 900 MB here, and never free it."""
    size = 240_000
    claims = (b"\xdd" + size.to_bytes(4, "big")) * 500 + bytes(size)
    answers = decoders.echoing_server()
    with little_memory(64):
        assert read_trace(path, trace_of([bodies_of(TRACES["single"])[0], claims])) == []
    with little_memory(64):
        assert ask_server(answers, decoders.request(OPEN_POLICY, b"", claims)) == messages.ERROR
