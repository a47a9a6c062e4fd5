"""Every space as JSON and as a JSON Schema, judged by Java and by jsonschema."""

import functools
import math

import pytest

import iv4xrl
from openenv_sessions import ask, in_process

pytestmark = pytest.mark.slow

BOX = ["Box", "float32", [2], -1, 1]
UNBOUNDED = ["Box", "float64", [2], -math.inf, math.inf]
DISCRETE = ["Discrete", 3, -1]
NO_EDGES = {"edges": None, "edge_links": None}

# A space, values inside it besides its samples, and a value outside it.
SPACES = [
    (BOX, [], [0.5]),
    (UNBOUNDED, [["Infinity", "-Infinity"]], ["NaN", 0]),
    (["Box", "uint8", [2, 2, 3], 0, 255], [], [[0, 0], [0, 0]]),
    (["Box", "bool", [2], 0, 1], [], [True]),
    (["Box", "float16", [], 0, 1], [], "much"),
    (DISCRETE, [-1], 2),
    (["MultiDiscrete", [2], [2, 5], [1, 0]], [[2, 4]], [3, 4]),
    (["MultiBinary", [2, 2]], [], [[0, 1], [1, 2]]),
    (["Text", 0, 8, None], ["NaN", "é😀\n", ""], "123456789"),
    (["Text", 1, 4, "a-^]\\"], ["a-^]"], "ab"),
    (["Tuple", [DISCRETE, UNBOUNDED]], [[0, ["Infinity", 0]]], [0]),
    (["Dict", {"z": BOX, "a": DISCRETE}], [], {"z": [0, 0]}),
    (["Sequence", UNBOUNDED, False], [[], [["Infinity", 0]]], [[0]]),
    (["Sequence", DISCRETE, True], [[]], [5]),
    (["Sequence", ["Dict", {"p": UNBOUNDED}], True], [{"p": [["Infinity", 1]]}], {"p": [[0]]}),
    (["OneOf", [DISCRETE, UNBOUNDED]], [[1, ["-Infinity", 0]]], [0, [0, 0]]),
    (["Graph", UNBOUNDED, DISCRETE], [{"nodes": [["Infinity", 0]], **NO_EDGES}], {"nodes": []}),
    (["Graph", DISCRETE, None], [], {"nodes": [9], **NO_EDGES}),
]


@pytest.mark.parametrize(("space", "inside", "outside"), SPACES, ids=[str(s[0]) for s in SPACES])
def test_the_schema_and_java_agree_on_each_space_and_values_come_back_unchanged(
    server, space, inside, outside
):
    from jsonschema import Draft202012Validator

    connect = functools.partial(iv4xrl.connect, server.address, "Mirror", config={"space": space})
    with in_process(connect) as http, http.websocket_connect("/ws") as session:
        schemas = http.get("/schema").json()
        actions, outcomes = (
            Draft202012Validator(schemas[key]) for key in ("action", "observation")
        )
        Draft202012Validator.check_schema(schemas["action"])
        samples = [ask(session, "reset", seed=seed)["observation"] for seed in range(10)]
        for value in [*(sample["observation"] for sample in samples), *inside]:
            actions.validate({"action": value})
            outcome = ask(session, "step", action=value)["observation"]
            outcomes.validate(outcome)
            assert outcome["observation"] == value
        assert not actions.is_valid({"action": outside})
        assert ask(session, "step", action=outside)["code"] == "EXECUTION_ERROR"


def test_a_graph_may_give_its_edges_as_empty_lists(server):
    config = {"space": ["Graph", DISCRETE, DISCRETE]}
    connect = functools.partial(iv4xrl.connect, server.address, "Mirror", config=config)
    with in_process(connect) as http, http.websocket_connect("/ws") as session:
        ask(session, "reset")
        result = ask(session, "step", action={"nodes": [1], "edges": [], "edge_links": []})
        assert result["observation"]["observation"] == {"nodes": [1], **NO_EDGES}
