import asyncio

import pytest
from gymnasium.error import ClosedEnvironmentError, InvalidAction, ResetNeeded

import iv4xrl
from equality import assert_same
from iv4xrl.transports import lane
from puppets import Order, Puppet


@pytest.fixture(params=["shm", "shm, ringing always", "zmq"])
def route(request, monkeypatch):
    monkeypatch.setattr(lane, "STRONGLY_ORDERED", lane.STRONGLY_ORDERED and request.param == "shm")
    return request.param[:3]


def test_awaited_steps_equal_plain_ones(connect, route, shape):
    plain, awaited = (connect("Chatty", transport=route, **shape) for _ in range(2))
    action = Puppet(plain).action(1)

    async def play():
        for seed in range(50):
            assert_same(await awaited.reset_async(seed=seed), plain.reset(seed=seed))
            with pytest.raises(InvalidAction):
                await awaited.step_async(Puppet(plain).action(9))
            assert_same(await awaited.step_async(action), plain.step(action))

    asyncio.run(play())


def test_the_loop_runs_during_a_step_and_a_cancelled_one_leaves_it_resettable(
    connect, route, shape
):
    env = Puppet(connect("Puppet", transport=route, config={"nap_millis": 700}, **shape))

    async def play():
        await env.env.reset_async()
        step = asyncio.create_task(env.env.step_async(env.action(Order.NAP)))
        await asyncio.sleep(0.05)
        assert not step.done()
        with pytest.raises(iv4xrl.BridgeError, match="still awaiting"):
            await env.env.reset_async()
        step.cancel()
        await asyncio.wait([step])
        with pytest.raises(ResetNeeded):
            await env.env.step_async(env.action(Order.COUNT))
        assert env.count((await env.env.reset_async())[0]) == 0
        assert env.count((await env.env.step_async(env.action(Order.COUNT)))[0]) == 1

    asyncio.run(play())


def test_deaths_and_timeouts_reach_the_awaiting_task(launch, transport):
    env = launch("Puppet", transport=transport, timeout=3)

    async def play():
        for order, error in [
            (Order.EXIT, iv4xrl.ServerDiedError),
            (Order.HANG, iv4xrl.BridgeTimeoutError),
        ]:
            await env.reset_async()
            with pytest.raises(error):
                await env.step_async(order)

    asyncio.run(play())


def test_closing_ends_a_step_that_is_awaited(connect, route):
    env = connect("Puppet", transport=route, config={"nap_millis": 300})

    async def play():
        await env.reset_async()
        step = asyncio.create_task(env.step_async(Order.NAP))
        await asyncio.sleep(0)
        env.close()
        with pytest.raises(ClosedEnvironmentError):
            await step

    asyncio.run(play())


def test_cancelled_resets_do_not_count_as_one(connect, route):
    env = connect("Puppet", transport=route, config={"nap_millis": 300})

    async def play():
        await env.reset_async()
        for call in (env.step_async(Order.NAP), env.reset_async()):
            with pytest.raises(asyncio.TimeoutError):
                await asyncio.wait_for(call, 0.02)

    asyncio.run(play())
    with pytest.raises(ResetNeeded):
        env.step(0)
