"""Writes what is derived from the data models: the JSON Schemas, the tables of keys and options, and the catalogue."""

import json
import re
from pathlib import Path

import typer

from trtbot.cli.main import build_app
from trtbot.config import BuilderSettings, Config, InputSettings, Limits, ModelEntry, Target, Tolerance
from trtbot.config.budget import Budget
from trtbot.config.github import GitHubSettings
from trtbot.config.history import HistorySettings
from trtbot.config.outputs import OutputSettings
from trtbot.config.preprocess import Preprocess
from trtbot.config.values import Section, format_size
from trtbot.diagnosis.signatures.database import built_in_signatures
from trtbot.diagnosis.signatures.reference_page import render_catalogue
from trtbot.results import Report
from trtbot.results.manifest import Manifest

ROOT = Path(__file__).parent.parent
SECTIONS = [
    Config,
    ModelEntry,
    InputSettings,
    Tolerance,
    Preprocess,
    OutputSettings,
    Budget,
    BuilderSettings,
    Target,
    Limits,
    HistorySettings,
    GitHubSettings,
]


def key_table(section):
    rows = ["| Key | Default | Meaning |", "|---|---|---|"]
    for name, field in section.model_fields.items():
        default = field.get_default(call_default_factory=True)
        if field.is_required():
            shown = "required"
        elif default in (None, "", [], {}) or isinstance(default, Section):
            shown = ""
        elif name.endswith("_size"):
            shown = f"`{format_size(default)}`"
        elif "parse_duration" in repr(field.metadata):
            shown = f"`{default / 60:g}m`"
        else:
            shown = "`" + json.dumps(default).replace('"', "") + "`"
        rows.append(f"| `{field.alias or name}` | {shown} | {field.description} |")
    return "\n".join(rows)


def option_table(verb):
    rows = ["| Argument | Meaning |", "|---|---|"]
    for usage, meaning in (option.get_help_record(typer.Context(verb)) for option in verb.params):
        shown = re.sub(r" <[^|]*>$|^-\w, ", "", usage).replace("|", "\\|")
        rows.append(f"| `{shown}` | {meaning.partition('  [')[0]} |")
    return "\n".join(rows)


def generated_files():
    verbs = typer.main.get_command(build_app()).commands
    tables = {section.__name__: key_table(section) for section in SECTIONS}
    tables |= {name: option_table(verb) for name, verb in verbs.items()}
    pages = {
        page: re.sub(r"(<!-- generated: (\w+) -->\n)(?:\|.*\n)*", lambda m: f"{m[1]}{tables[m[2]]}\n", page.read_text())
        for page in (ROOT / "docs" / "configuration.md", ROOT / "docs" / "commands.md")
    }
    schemas = {"trtbot.schema.json": Config.model_json_schema(), "report.schema.json": Report.model_json_schema()}
    schemas["manifest.schema.json"] = Manifest.model_json_schema()
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    catalogue = {ROOT / "docs" / "signature-catalogue.md": render_catalogue(built_in_signatures())}
    return {**pages, **catalogue} | {
        ROOT / "schemas" / name: json.dumps(dialect | schema, indent=2) + "\n" for name, schema in schemas.items()
    }


if __name__ == "__main__":
    for path, content in generated_files().items():
        path.write_text(content)
