"""The trace format: cut and malformed files, and digests."""

import multiprocessing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from iv4xrl.traces import Header, Trace, TraceError, values
from iv4xrl.traces.file import Writer

SAMPLES = Path(__file__).parents[2] / "protocol" / "traces"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.trace"


@pytest.mark.parametrize("padding", [b"", bytes(300)], ids=["cut", "zeroed"])
def test_a_trace_cut_at_any_byte_opens_up_to_its_last_whole_event(path, padding):
    whole = (SAMPLES / "single.trace").read_bytes()
    events, counts = list(Trace(SAMPLES / "single.trace")), []
    for length in range(whole.index(b"\xa5reset") - 9, len(whole) + 1):
        path.write_bytes(whole[:length] + padding)
        read = list(Trace(path))
        assert read == events[: len(read)]
        counts.append(len(read))
    assert counts == sorted(counts)
    assert set(counts) == set(range(len(events) + 1))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: data.replace(b"\r\n", b"\n"), "converted as if it were text"),
        (lambda data: b"", "not an iv4xrl trace"),
        (lambda data: data[:11] + b"\2" + data[12:], "format 2.*upgrade"),
        (lambda data: data[:30], "no whole, valid header"),
        (lambda data: data.replace(b"step\x91", b"stop\x91", 1), "damaged in the record at byte"),
    ],
)
def test_a_file_that_is_no_good_trace_is_refused_with_the_cause(path, change, message):
    path.write_bytes(change((SAMPLES / "single.trace").read_bytes()))
    with pytest.raises(TraceError, match=message):
        list(Trace(path))


@pytest.mark.parametrize(
    "event",
    [
        7,
        ["exec", ["ls"], None],
        ["step", [["array", "|O", [1], bytes(8)]], None],
        ["step", [["array", "<f8", [2**40], b""]], None],
        ["step", [0], [1, b"x", b"", b""]],
        ["send", [0, [0]], None],
        ["step", [0], {"error": "lost", "instances": [[]]}],
    ],
)
def test_a_malformed_event_is_refused(path, event):
    writer = Writer(path, Header("CartPole", {}, None, None))
    writer.write(event)
    writer.close()
    with pytest.raises(TraceError, match="malformed"):
        list(Trace(path))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.sets(st.lists(st.lists(st.text("ab", max_size=2)).map(tuple)).map(tuple)))
def test_digests_tell_apart_the_same_characters_in_other_parts(observations):
    assert len({values.digest(each) for each in observations}) == len(observations)


def test_a_forked_child_that_closes_a_recording_does_not_end_the_trace(path):
    writer = Writer(path, Header("CartPole", {}, None, None))
    child = multiprocessing.get_context("fork").Process(target=writer.close)
    child.start()
    child.join()
    writer.write(["reset", [0, {}, None], [1]])
    writer.close()
    assert [event.kind for event in Trace(path)] == ["reset"]
