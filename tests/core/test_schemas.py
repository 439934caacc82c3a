"""Tools that are given a JSON schema, as servers write them."""

import json
import subprocess
import sys
from collections import Counter
from random import Random

import pytest
from jsonschema import Draft202012Validator

from react_lite import ToolError, tool
from react_lite.tools import bind
from react_lite.tools.arguments import signature
from react_lite.tools.schema import declarable

INTEGER, TEXT = {"type": "integer"}, {"type": "string"}
DRAFT_7 = {"$schema": "http://json-schema.org/draft-07/schema#"}


def echo(schema):
    return tool(dict, name="echo", parameters=schema)


def fields(**properties):
    return {"type": "object", "properties": properties}


def passed(schema, given):
    """What the tool would get, or None if the call is turned down."""
    try:
        return bind(echo(schema), [], given)
    except ToolError:
        return None


@pytest.mark.parametrize(
    ("address", "rest"),
    [
        ("#/$defs/a/anyOf/1", {"$defs": {"a": {"anyOf": [TEXT, INTEGER]}}}),
        ("#/definitions/%E6%95%B0~1", {"definitions": {"数/": INTEGER}} | DRAFT_7),
    ],
)
def test_a_reference_is_followed(address, rest):
    schema = fields(n={"$ref": address}) | rest
    assert signature(echo(schema)) == "echo(n?: integer)"
    assert passed(schema, {"n": "7"}) == {"n": 7}


def test_a_reference_to_another_document_is_never_fetched(tmp_path):
    (other := tmp_path / "other.json").write_text("{}")
    with pytest.raises(ValueError, match="refers to"):
        echo(fields(n={"$ref": other.as_uri()}))
    assert passed(fields(n={"$dynamicRef": other.as_uri()}), {"n": 7}) is None


def test_types_that_all_name_each_other_are_not_spelt_out_without_end():
    every = fields(**{name: {"$ref": f"#/$defs/{name}"} for name in "abcdefghijkl"})
    made = echo(every | {"$defs": dict.fromkeys("abcdefghijkl", every)})
    assert len(json.dumps(made.parameters)) < 400_000


def test_the_root_may_be_a_choice():
    forms = [fields(n=INTEGER) | {"required": ["n"]}, fields(name=TEXT) | {"required": ["name"]}]
    schema = {"oneOf": forms}
    assert signature(echo(schema)) == "echo(n?: integer, name?: string)"
    assert passed(schema, {"n": "7"}) == {"n": 7}
    assert passed(schema, {"n": 7, "name": "a"}) is passed(schema, {}) is None


@pytest.mark.parametrize(
    ("schema", "given", "expected"),
    [
        (fields(n=INTEGER), {"m": 1}, None),
        ({"type": "object"}, {"m": 1}, {"m": 1}),
        (fields(n=INTEGER) | {"additionalProperties": TEXT}, {"m": 1}, {"m": "1"}),
        (fields(a=fields()), {"a": {"m": 1}}, {"a": {"m": 1}}),
        (fields(n=INTEGER, a={"$ref": "#"}), {"a": {"a": {"n": "7"}}}, {"a": {"a": {"n": 7}}}),
        (fields(n=INTEGER), {"n": None}, {}),
        (fields(n=INTEGER | {"nullable": True}), {"n": None}, {"n": None}),
        (fields(n=INTEGER | {"required": True}), {"n": 1}, {"n": 1}),
        (fields(n={"multipleOf": 0.01}), {"n": 19.99}, {"n": 19.99}),
        (fields(a={"items": [INTEGER, TEXT]}) | DRAFT_7, {"a": [1, "b"]}, {"a": [1, "b"]}),
        (fields(a={"items": [INTEGER, TEXT]}) | DRAFT_7, {"a": ["b", 1]}, None),
        (fields(a={"pattern": "^(?!-)[a-z-]+$"}), {"a": "-a"}, None),
        (fields(a={"pattern": r"^\p{L}+$"}), {"a": "苹果"}, {"a": "苹果"}),
        (fields(a={"format": "date"}), {"a": "2026"}, {"a": "2026"}),
    ],
)
def test_what_arrives(schema, given, expected):
    assert passed(schema, given) == expected


def some_value(random, depth):
    if depth and (shape := random.random()) < 0.5:
        items = {name: some_value(random, depth - 1) for name in random.sample("abc", 2)}
        return items if shape < 0.3 else list(items.values())
    return random.choice([None, True, 0, 7, 2.5, "", "a", "7", "true", "[1]"])


def some_schema(random, depth):
    def inner():
        return some_schema(random, depth - 1)

    kinds = ["string", "integer", "number", "boolean", "array", "object", "null"]
    plain = [
        lambda: {"type": random.choice(kinds)},
        lambda: {"type": random.sample(kinds, 2)},
        lambda: {"enum": [some_value(random, 1) for _ in range(4)]},
        lambda: {"required": random.sample("abc", 1)},
        lambda: {"minimum": 1},
    ]
    nesting = [
        lambda: {"properties": {name: inner() for name in random.sample("abc", 2)}},
        lambda: {random.choice(["allOf", "anyOf", "oneOf", "prefixItems"]): [inner(), inner()]},
        lambda: {random.choice(["items", "additionalProperties", "not"]): inner()},
        lambda: {"patternProperties": {"[ab]": inner()}},
    ]
    first, second = random.choices(plain + nesting * 2 * (depth > 0), k=2)
    return first() | second()


def test_what_is_valid_arrives_unchanged_and_what_arrives_is_valid():
    seen = Counter()
    for random in map(Random, range(300)):
        schema = fields(a=some_schema(random, 3)) | {"required": ["a"]}
        for given in ({"a": some_value(random, 2)} for _ in range(8)):
            arrived, is_valid = passed(schema, given), Draft202012Validator(schema).is_valid
            assert arrived == given or not is_valid(given), (schema, given)
            assert arrived is None or is_valid(arrived), (schema, given)
            seen["refused" if arrived is None else arrived == given] += 1
    assert len(seen) == 3 and min(seen.values()) > 50


def test_what_a_server_is_sent_is_plain_and_valid():
    awkward = fields(
        items={"type": "array"},
        pair={"type": "array", "items": [INTEGER, TEXT]},
        name=TEXT | {"pattern": r"^\p{L}+$", "required": True, "$id": "#name"},
    )
    declared = declarable(echo({"allOf": [awkward]}).parameters)
    Draft202012Validator.check_schema(declared)
    assert declared == fields(
        items={"type": "array", "items": {}},
        pair={"type": "array", "items": {}, "prefixItems": [INTEGER, TEXT]},
        name=TEXT | {"description": r"Must match ^\p{L}+$"},
    )


def test_a_plain_function_does_not_wait_for_jsonschema():
    code = (
        "import sys; from react_lite import parse\ndef add(a: int): ...\n"
        "parse('Action: add\\nAction Input: 1', [add]); sys.exit('jsonschema' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
