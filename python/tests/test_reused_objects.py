import iv4xrl
from equality import assert_same


def test_agents_that_share_buffers_each_get_their_own_values(compiled, closing):
    server = closing(iv4xrl.Server("reusing.Thrifty", classpath=[compiled("reusing")]))
    thrifty, lavish = (
        closing(iv4xrl.multi.to_pettingzoo(server.connect(config={"reuse": reuse})))
        for reuse in (True, False)
    )
    observations, infos = first = thrifty.reset(seed=0)
    assert [each["flat"].item() for each in observations.values()] == [1, 2, 3]
    assert [each["tallies"] for each in infos.values()] == [
        [{"counts": {"own": number}}] for number in (1, 2, 3)
    ]
    assert thrifty.state().item() == 9
    assert_same(first, lavish.reset(seed=0), key_order=False)
    actions = dict.fromkeys("123", 0)
    assert_same(thrifty.step(actions), lavish.step(actions), key_order=False)
