"""The JSON Schema of `rentl.toml`, with which editors complete and check it."""

import json
from typing import Any

from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from rentl_core.config.plugins import usable
from rentl_core.config.validation import TABLE_FORMATS
from rentl_core.formats.base import FORMATS
from rentl_schemas.config import Config

SCHEMA_FILE = "rentl.schema.json"


class _ForToml(GenerateJsonSchema):
    """TOML has no null: an optional key is simply left out."""

    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        described = super().default_schema(schema)
        if isinstance(described.get("default"), dict | None):
            described.pop("default", None)
        return described

    def field_title_should_be_set(self, schema: object) -> bool:
        return False


def config_schema() -> dict[str, Any]:
    """It covers the formats that are installed, with their options."""
    schema = Config.model_json_schema(schema_generator=_ForToml)
    formats = schema["$defs"]["FormatsConfig"]
    formats["properties"]["input_format"]["enum"] = FORMATS.names()
    formats["properties"]["output_format"]["enum"] = sorted({*FORMATS.names(), *TABLE_FORMATS})
    rules: list[dict[str, Any]] = []
    for name, format_type in usable(FORMATS).items():
        options = format_type.Options.model_json_schema(
            ref_template=f"#/$defs/{name}.{{model}}", schema_generator=_ForToml
        )
        schema["$defs"] |= {f"{name}.{model}": shape for model, shape in options.pop("$defs", {}).items()}
        rules.append(
            {"if": {"properties": {"input_format": {"const": name}}}, "then": {"properties": {"options": options}}}
        )
    if rules:
        formats["allOf"] = rules
    one_kind_of_endpoint = [{"required": ["endpoint"]}, {"required": ["endpoints"]}]
    return {"$schema": _ForToml.schema_dialect, **schema, "title": "rentl.toml", "oneOf": one_kind_of_endpoint}


def schema_text() -> str:
    return json.dumps(config_schema(), indent=2, ensure_ascii=False) + "\n"
