"""Two threads on one environment: each call is either whole or refused."""

import contextlib
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import iv4xrl
from puppets import Order, Puppet


def test_a_call_during_another_threads_step_is_told_so(connect, shape, transport):
    env = connect("Puppet", config={"nap_millis": 500}, transport=transport, **shape)
    puppet = Puppet(env)
    puppet.reset()
    with ThreadPoolExecutor(1) as pool:
        napping = pool.submit(puppet.step, Order.NAP)
        time.sleep(0.2)
        for call in (puppet.step, puppet.reset, env.state, env.close):
            with pytest.raises(iv4xrl.BridgeError, match="another thread is using"):
                call()
        assert napping.result() == 1
    assert puppet.step() == 2


def test_racing_threads_never_get_each_others_results(connect, shape, transport):
    puppet = Puppet(connect("Puppet", transport=transport, **shape))
    puppet.reset()

    def race(_):
        counts, deadline = [], time.monotonic() + 0.3
        while time.monotonic() < deadline:
            with contextlib.suppress(iv4xrl.BridgeError):
                counts.append(puppet.step())
        return counts

    usual = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor(3) as pool:
            counts = sorted(count for own in pool.map(race, range(3)) for count in own)
    finally:
        sys.setswitchinterval(usual)
    assert [*counts, puppet.step()] == list(range(1, len(counts) + 2))
