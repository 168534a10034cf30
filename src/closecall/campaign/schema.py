"""The JSON Schema of campaign files. It guides an editor; the checks that count are those of loading."""

from typing import Any

from pydantic.json_schema import models_json_schema

from closecall.campaign.file import DEFAULT_SCENE, SCENES, campaign_model


def campaign_schema() -> dict[str, Any]:
    models = {name: campaign_model(reference) for name, reference in SCENES.items()}
    references, whole = models_json_schema([(model, "validation") for model in models.values()])
    definitions = whole["$defs"]
    for definition in definitions.values():
        for key, schema in definition.get("properties", {}).items():
            definition["properties"][key] = _with_short_forms(schema, definitions)
    pair = {"type": "array", "items": {"type": "number"}, "minItems": 2, "maxItems": 2}
    definitions["Range"] = {"anyOf": [definitions["Range"], pair]}
    by_scene = [
        {
            "if": {"properties": {"scene": {"const": name}}, "required": [] if name == DEFAULT_SCENE else ["scene"]},
            "then": references[model, "validation"],
        }
        for name, model in models.items()
    ]
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "closecall campaign",
        "type": "object",
        "properties": {"scene": {"anyOf": [{"enum": list(SCENES)}, {"type": "string", "pattern": ":"}]}},
        "allOf": by_scene,
        "$defs": definitions,
    }


def _with_short_forms(schema: dict[str, Any], definitions: dict[str, Any]) -> dict[str, Any]:
    """Where settings are told apart by `name`, the bare name stands for them too."""
    choices = schema.get("oneOf", [schema])
    kinds = [
        definitions[it["$ref"].rpartition("/")[2]].get("properties", {}).get("name") for it in choices if "$ref" in it
    ]
    if not kinds or not all(kinds):
        return schema
    names = [name for kind in kinds for name in kind.get("enum", [kind.get("const")])]
    return {"anyOf": [{"enum": names}, *choices]}
