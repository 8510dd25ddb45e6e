"""Whatever a tool is given, it answers or says what is wrong, and the server goes on."""

import json
import random

import pytest

ODD = [
    *(None, True, False, 0, -1, 1, 1.5, 101, 2**31, 2**63, -(2**70), 1e308),
    *("", " ", "\0", "ada", "ada/engine", "org:", "team:a/", "github:id:0", "../..", "%", "é" * 5000, "1:x", "A" * 40),
    *("0001-01-01T00:00:00+23:00", "9999-12-31T23:59:59-23:00", "2025-13-01", "2025"),
    *([], [[]], [None], ["ada"] * 101, {}, {"": 1}, [{}]),
]
TIMES = ["2025-01-01", "2025-06-01T12:00:00+02:00", "2026-01-01T00:00:00Z", "1970-01-01", "9999-12-31"]


@pytest.fixture
def database(tmp_path):
    return str(tmp_path / "corpus.db")


def value_for(schema, dice):
    if dice.random() < 0.06:
        return dice.choice(ODD)
    match schema:
        case {"enum": names}:
            return dice.choice(names)
        case {"type": "object", "properties": properties}:
            chosen = (name for name in properties if name in schema.get("required", ()) or dice.random() < 0.2)
            return {name: value_for(properties[name], dice) for name in chosen}
        case {"type": "array"}:
            return [value_for(schema["items"], dice) for _ in range(dice.randint(1, 2))]
        case {"format": "date-time"}:
            return dice.choice(TIMES)
    kind = {"string": str, "integer": int, "boolean": bool, "number": float}[schema["type"]]
    usual = {str: "ada", int: 2}.get(kind, kind())
    return usual if dice.random() < 0.6 else dice.choice([each for each in ODD if type(each) is kind])


def test_no_arguments_bring_a_fault(request, hub, agent, caplog):
    hub.add_user("ada")
    dice, outcomes = random.Random(1), []
    rounds = 60 if request.config.getoption("--long") else 12

    for name, tool in agent.tools().items():
        for _ in range(rounds):
            arguments = value_for(tool.input_schema, dice)
            text, failed = agent.attempt(name, arguments if isinstance(arguments, dict) else {})
            outcomes.append(failed)
            if failed:
                error = json.loads(text)
                assert error["error"] != "internal", (name, arguments)
                assert error["message"] and error["remedy"]
                assert len(text) < 2500, (name, text)

    assert 0.1 < sum(outcomes) / len(outcomes) < 0.9
    assert "Traceback" not in caplog.text
    assert agent("corpus.get_actors", refs=["ada"])["results"][0]["actor"]["login"] == "ada"
