import json

import pytest

from synthetic import CUDA, HOST, POCL, ROOT, checks, result

jsonschema = pytest.importorskip("jsonschema")
SCHEMA = json.loads((ROOT / "docs" / "result.schema.json").read_text())


@pytest.mark.parametrize(
    "document",
    [
        result([HOST, POCL, CUDA]),
        result([HOST], geometries=[(3, 1), (8, 0), "power_law"]),
        checks(a="passed", b="failed"),
    ],
)
def test_the_synthetic_files_follow_the_schema(document):
    jsonschema.validate(document, SCHEMA)


@pytest.mark.parametrize(
    "fields",
    [
        {"status": "fine"},
        {"status": "inaccurate"},
        {"status": "wrong", "reason": "a wrong case has no time", "reason_code": "pattern"},
        {"input_digest": "12"},
        {"value": 1.5},
    ],
)
def test_the_schema_refuses_a_malformed_case(fields):
    document = result([HOST], sizes=[1024])
    document["cases"][0].update(fields)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(document, SCHEMA)


def test_the_manual_explains_every_field():
    manual = (ROOT / "docs" / "result-format.md").read_text()
    fields = {field for part in SCHEMA["$defs"].values() for field in part["properties"]}
    assert {field for field in fields if f"`{field}`" not in manual} == set()
