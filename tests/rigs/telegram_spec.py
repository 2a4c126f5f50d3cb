"""Checks payloads against the Bot API's machine-readable description, where the reference data has it."""

import json
from functools import cache

import pytest

from tests.needs import reference

PLAIN = {"String": (str,), "Integer": (int,), "Float": (int, float), "Boolean": (bool,), "InputFile": (bytes,)}


@cache
def _api():
    try:
        return json.loads(reference("telegram/api.json").read_bytes())
    except pytest.skip.Exception:
        return None


def require_spec():
    """Skips the test where the description is absent, and with it every check in this module."""
    reference("telegram/api.json")


def request_faults(method, arguments):
    if not _api():
        return []
    return _field_faults(arguments, _api()["methods"][method], method)


def result_faults(method, result):
    return _faults(result, _api()["methods"][method]["returns"], f"the result of {method}") if _api() else []


def update_faults(update):
    return _faults(update, ["Update"], "update") if _api() else []


def _faults(value, types, place):
    """None if the value is of any of the types, else those against the nearest."""
    return min((_type_faults(value, name, place) for name in types), key=len)


def _type_faults(value, name, place):
    mismatch = [f"{place} is not {name}"]
    if name in PLAIN:
        return [] if type(value) in PLAIN[name] else mismatch
    if name.startswith("Array of "):
        if not isinstance(value, list):
            return mismatch
        return [fault for item in value for fault in _type_faults(item, name.removeprefix("Array of "), f"{place}[]")]
    described = _api()["types"][name]
    if "subtypes" in described:
        return _faults(value, described["subtypes"], place)
    return _field_faults(value, described, place) if isinstance(value, dict) else mismatch


def _field_faults(values, described, place):
    fields = {field["name"]: field for field in described.get("fields", [])}
    faults = [f"{place} lacks {name}" for name, field in fields.items() if field["required"] and name not in values]
    for name, value in values.items():
        faults += (
            _faults(value, fields[name]["types"], f"{place}.{name}") if name in fields else [f"{place} has no {name}"]
        )
    return faults
