import json
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
import typer
import yaml

from tests.support.github import HostedRepository
from trtbot.cli.main import build_app
from trtbot.config import Config
from trtbot.config.loader import parse_config

ROOT = Path(__file__).parent.parent
PAGES = [
    ROOT / "README.md",
    ROOT / "CHANGELOG.md",
    ROOT / "examples/README.md",
    *(page for page in sorted(ROOT.glob("docs/**/*.md")) if "catalogue" not in page.name),
]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def blocks(page, language, marker=""):
    return re.findall(rf"{marker}^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def test_generated_files_are_current():
    for path, content in runpy.run_path(ROOT / "scripts" / "generate.py")["generated_files"]().items():
        assert path.read_text() == content, "run `make generated`"


@each_page
def test_links_and_scripts_exist(page):
    text = page.read_text()
    paths = [page.parent / link for link in re.findall(r"\]\((?!https?:|#)([^)#\s]+)", text)]
    paths += [ROOT / script for script in re.findall(r"(?:benchmarks|examples|scripts)/\w+\.py", text)]
    assert [path for path in paths if not path.exists()] == []
    for link, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#([^)]+)", text):
        headings = re.findall(r"^#+ (.*)", (page.parent / link if link else page).read_text(), re.MULTILINE)
        assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings], link


@each_page
def test_commands_use_real_verbs_and_options(page):
    verbs = typer.main.get_command(build_app()).commands
    for verb, rest in re.findall(
        r"^(?:\$ )?trtbot (\w+)([^#|\n]*)", "".join(blocks(page, "(?:sh|console)")), re.MULTILINE
    ):
        commands = [verbs[verb], *getattr(verbs[verb], "commands", {}).values()]
        known = {option for command in commands for parameter in command.params for option in parameter.opts}
        assert set(re.findall(r"(?<= )--[a-z-]+", rest)) <= known


@each_page
def test_config_examples_load_and_fit_the_schema(page):
    schema = json.loads((ROOT / "schemas" / "trtbot.schema.json").read_text())
    for block in blocks(page, "yaml"):
        content = yaml.safe_load(block)
        if isinstance(content, dict) and not content.keys().isdisjoint(Config.model_fields):
            parse_config(block.encode(), page.name)
            jsonschema.validate(content, schema)


def follow(page, folder, marker="<!-- tested -->\n"):
    """Run a page's marked blocks in order. A command must exit with 0, unless its comment says otherwise."""
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    found = re.findall(rf"{marker}```(sh|python)\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)
    assert found
    for language, block in found:
        for line in block.splitlines() if language == "sh" else [shlex.join([sys.executable, "-c", block])]:
            done = subprocess.run(line, shell=True, cwd=folder, env=environment, capture_output=True, text=True)
            expected = re.search(r"# exits (\d)", line)
            assert done.returncode == (int(expected[1]) if expected else 0), f"{line}\n{done.stdout}{done.stderr}"


def test_the_tour_runs_as_written(tmp_path):
    subprocess.run([sys.executable, ROOT / "examples" / "make_models.py", "models"], cwd=tmp_path, check=True)
    follow(ROOT / "docs" / "commands.md", tmp_path)


@pytest.mark.parametrize("page", sorted(ROOT.glob("docs/how-to/*.md")), ids=lambda page: page.stem)
def test_a_how_to_page_runs_in_its_example(page, tmp_path):
    marker, name = re.search(r"(<!-- tested in (\w+) -->\n)", page.read_text()).groups()
    shutil.copytree(ROOT / "examples" / name, tmp_path / name)
    follow(page, tmp_path / name, marker)


def test_the_tutorial_leads_from_an_empty_folder_to_a_green_check(tmp_path):
    (folder := tmp_path / "new").mkdir()
    follow(ROOT / "docs" / "tutorial.md", folder)
    hosted = HostedRepository(tmp_path)
    try:
        hosted.push_to_main(
            {name: (folder / name).read_text() for name in ("trtbot.yml", ".github/workflows/trtbot.yml")}
        )
        event = hosted.push_to_pull_request(
            {"models/classifier.onnx": (folder / "models/classifier.onnx").read_bytes()}
        )
        assert hosted.run(hosted.job("pull_request", event)).returncode == 0
        assert hosted.check_run["conclusion"] == "success"
        assert "classifier.onnx" in hosted.report
    finally:
        hosted.server.close()
