"""The OpenAPI file says what every field means."""


def objects_in(node, place=""):
    if isinstance(node, dict):
        yield place, node
    if isinstance(node, dict | list):
        for key, value in node.items() if isinstance(node, dict) else enumerate(node):
            yield from objects_in(value, f"{place}/{key}")


def test_every_field_and_parameter_has_a_description(client):
    fields = {}
    for place, node in objects_in(client.get("/openapi.json").json()):
        if node.get("type") == "object":
            fields |= {f"{place}/{name}": each for name, each in node.get("properties", {}).items()}
        elif node.get("in") == "query":
            fields[f"{place}/{node['name']}"] = node
    assert "/components/schemas/Explanation/digit" in fields
    assert [place for place, field in fields.items() if not field.get("description")] == []


def test_every_reference_leads_somewhere(client):
    objects = dict(objects_in(client.get("/openapi.json").json(), "#"))
    references = {node["$ref"] for node in objects.values() if "$ref" in node}
    assert references
    assert references <= set(objects)
