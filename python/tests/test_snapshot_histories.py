"""A restore by replay undoes calls and reset options too, within a bounded memory."""

import contextlib
import random

import pytest

import iv4xrl
from servers import HandStarted


def prize(env):
    return env.step(1)[1]


def change(env, how):
    if how == "options":
        env.reset(options={"prize": 50})
    else:
        with contextlib.suppress(iv4xrl.JavaError):
            env.call(how, 49)


@pytest.mark.parametrize("how", ["addPrize", "addPrizeAndThrow", "addBonus", "options"])
def test_a_later_change_is_undone_and_an_earlier_one_is_kept(connect, how):
    env = connect("Lottery")
    env.reset(seed=0)
    before = env.snapshot()
    change(env, how)
    after = env.snapshot()
    for _ in range(2):
        env.restore(before)
        assert prize(env) == 1
        env.restore(after)
        assert prize(env) == 50


def test_a_launched_environments_static_fields_are_undone_too(launch):
    env = launch("Lottery")
    env.reset(seed=0)
    saved = env.snapshot()
    for _ in range(2):
        env.call("addBonus", 49)
        env.restore(saved)
        assert prize(env) == 1


@pytest.mark.parametrize("seed", range(5))
def test_any_mix_of_calls_resets_and_restores_follows_a_model(connect, seed):
    env, chance = connect("Lottery"), random.Random(seed)
    env.call("addPrize", 2)
    model = {"prize": 3, "ticket": env.reset(seed=0)[0]}
    saved = [(env.snapshot(), dict(model), env.state())]
    for _ in range(200):
        match chance.choice(["call", "options", "seed", "reset", "save", "restore", "restore"]):
            case "call":
                env.call("addPrize", 5)
                model["prize"] += 5
            case "options":
                model["prize"] = chance.randrange(100)
                env.reset(options={"prize": model["prize"]})
            case "seed":
                model["ticket"] = env.reset(seed=chance.randrange(100))[0]
            case "reset":
                env.reset()
            case "save":
                saved.append((env.snapshot(), dict(model), env.state()))
            case "restore":
                snapshot, earlier, state = chance.choice(saved)
                env.restore(snapshot)
                model = dict(earlier)
                assert env.state() == state
        assert env.step(1)[:2] == (model["ticket"], model["prize"])


def test_a_read_only_call_needs_no_new_instance(connect):
    env = connect("Lottery")
    env.reset(seed=0)
    saved = env.snapshot()
    for resets in (1, 2, 3):
        assert env.call("resets") == resets
        env.restore(saved)


def test_calls_past_the_bound_make_a_restore_fail_only_where_it_needs_them(connect):
    env = connect("Painter")
    env.reset(seed=0)
    for _ in range(9):
        env.call("echo", "x" * (1 << 20))
    first = env.reset()[0]["shade"]
    saved = env.snapshot()
    future = env.step(0)[0]["shade"]
    env.restore(saved)
    assert env.step(0)[0]["shade"] == future != first
    env.call("wipe")
    with pytest.raises(iv4xrl.BridgeError, match="too many to replay; override snapshot"):
        env.restore(saved)


def test_all_histories_together_are_bounded_and_shared_steps_count_once(fixtures, closing):
    server = closing(
        HandStarted("--max-snapshot-bytes=15000", "fixtures.Lottery", classpath=[fixtures])
    )

    def client():
        env = closing(iv4xrl.connect(server.address))
        env.reset(seed=0)
        for _ in range(100):
            env.step(0)
        return env

    first, second = client(), client()
    kept = [first.snapshot() for _ in range(50)]
    with pytest.raises(iv4xrl.BridgeError, match=r"15000 bytes.*--max-snapshot-bytes"):
        second.snapshot()
    first.restore(kept[0])
    first.close()
    for _ in range(5):
        second.restore(second.snapshot())
