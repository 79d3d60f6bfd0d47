from pathlib import Path

import pytest

from tests.support.diagnosis import findings
from trtbot.diagnosis.examples import failed_examples
from trtbot.diagnosis.signatures.database import built_in_signatures, load_signatures
from trtbot.errors import UsageError
from trtbot.graph import ops

OWN = "- id: %s\n  category: usage\n  match: find plugin\n  summary: Ask the platform team.\n"


def test_a_users_signature_overrides_the_built_in_one_of_the_same_id(tmp_path):
    (tmp_path / "ours.yml").write_text(OWN % "custom-operator")
    signatures = load_signatures([tmp_path])
    assert len(signatures) == len(built_in_signatures())
    found = findings("[E] could not find plugin: Blur version: 1", signatures)
    assert [diagnosis.summary for diagnosis in found.diagnoses] == ["Ask the platform team."]


def test_a_users_signature_beats_a_built_in_one_of_the_same_rank(tmp_path):
    (tmp_path / "ours.yml").write_text(OWN % "ours")
    found = findings("[E] could not find plugin: Blur version: 1", load_signatures([tmp_path]))
    assert [diagnosis.signature for diagnosis in found.diagnoses] == ["ours"]


def test_only_the_default_folder_may_be_absent(tmp_path):
    assert load_signatures([tmp_path / ".trtbot/signatures"]) == built_in_signatures()
    with pytest.raises(UsageError, match="Cannot read the signatures"):
        load_signatures([tmp_path / "signatres"])


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        (OWN.replace("summary", "sumary") % "a", "line 4: unknown key 'sumary'. Did you mean 'summary'?"),
        (OWN.replace("usage", "misc") % "a", "line 2: category: Input should be"),
        (OWN.replace("find plugin", "(") % "a", "is not a regular expression"),
        (OWN.replace("match: find plugin", "when: {}") % "a", "would fit every failure"),
        (OWN % "a" + "  when: {tensorrt: ten}", "Invalid specifier"),
        (OWN % "a" + "  fixes: [{use: luck}]", "no shared advice named 'luck'"),
        (OWN % "a" + OWN % "a", "two signatures with the id 'a'"),
        ("just words", "line 1"),
    ],
)
def test_a_bad_file_gets_a_clear_error(tmp_path, content, complaint):
    (tmp_path / "ours.yaml").write_text(content)
    with pytest.raises(UsageError, match=r"ours\.yaml") as error:
        load_signatures([tmp_path / "ours.yaml"])
    assert complaint in str(error.value)


def test_the_manuals_signature_passes_its_example(tmp_path):
    manual = (Path(__file__).parents[3] / "docs" / "signatures.md").read_text()
    (tmp_path / "manual.yaml").write_text(manual.split("```yaml")[1].split("```")[0])
    signatures = load_signatures([tmp_path])
    assert signatures[-1].id == "voxel-plugin-missing"
    assert failed_examples(signatures[-1], signatures, ops.describe_text) == []
