import numpy as np
import pytest
from polygraphy.json import save_json

from tests.support.models import normal, save, save_embedding
from trtbot.config import Limits, ModelEntry
from trtbot.graph.inspection.model_facts import inspect_model
from trtbot.model.facts import Input
from trtbot.model.inputs.feeds import write_feeds
from trtbot.model.inputs.samples import load_samples
from trtbot.model.problems import ModelProblem
from trtbot.model.shapes.plan import plan_shapes, unknown_ranks

IDS = np.array([[7, 8, 9]])


def feeds_of(model, *sample_files, **settings):
    ports, entry = inspect_model(model, Limits()).inputs, ModelEntry(path="a", **settings)
    samples = load_samples(sample_files, ports, model.parent, 2**20)
    plan = plan_shapes(ports, entry, [{name: array.shape for name, array in each.arrays.items()} for each in samples])
    feeds = write_feeds(ports, entry, [plan], samples, model.parent)
    return {feed.label: {name: np.load(file) for name, file in feed.files.items()} for feed in feeds}


@pytest.fixture
def embedding(tmp_path):
    return save_embedding(tmp_path / "a.onnx")


def test_indices_fill_their_table_and_masks_are_set(embedding):
    feeds = feeds_of(embedding)
    assert {label: feed["ids"].shape for label, feed in feeds.items()} == {
        "min": (1, 8),
        "opt": (2, 32),
        "max": (4, 128),
    }
    assert (feeds["max"]["ids"].min(), feeds["max"]["ids"].max()) == (0, 49)
    assert feeds["max"]["attention_mask"].all()
    np.testing.assert_array_equal(feeds["max"]["ids"], feeds_of(embedding)["max"]["ids"])


def test_an_index_range_follows_casts_and_offsets(tmp_path):
    graph = "(int32[500] i) => (float[500,4] y) <int64 k = {2}> { c = Cast<to=7>(i) s = Add(c, k) y = Gather(t, s) }"
    assert feeds_of(save(tmp_path / "a.onnx", graph, t=normal(10, 4)))["opt"]["i"].max() == 7


def test_parameters_and_domains_get_valid_values(tmp_path):
    graph = "(float[2,6] x, int64[2] shape) => (float[3,4] y) { l = Log(x) y = Reshape(l, shape) }"
    feed = feeds_of(save(tmp_path / "a.onnx", graph))["opt"]
    assert feed["shape"].tolist() == [3, 4]
    assert feed["x"].min() > 0


def test_the_config_sets_shapes_ranges_and_values(embedding):
    inputs = {"ids": {"shape": ["1x2", "1x3", "2x5"], "range": [4, 5]}, "attention_mask": {"value": 3}}
    feed = feeds_of(embedding, inputs=inputs)["max"]
    assert set(feed["ids"].flat) == {4, 5}
    assert feed["attention_mask"].tolist() == [[3] * 5] * 2


def test_a_dimension_may_be_a_sum(tmp_path):
    graph = '(float[1,past] a, float[1,"past + 1"] b) => (float[1,n] y) { y = Concat<axis=1>(a, b) }'
    assert feeds_of(save(tmp_path / "a.onnx", graph), dims={"past": 5})["opt"]["b"].shape == (1, 6)


def test_a_shape_that_the_model_rules_out_is_refused(embedding):
    with pytest.raises(ModelProblem, match="declares"):
        feeds_of(embedding, inputs={"ids": {"shape": "1x2x3"}})


@pytest.mark.parametrize("name", ["s.npz", "ids.npy", "s.json"])
def test_sample_formats(embedding, name):
    path = embedding.parent / name
    {
        ".npz": lambda: np.savez(path, ids=IDS.astype(np.int32)),
        ".npy": lambda: np.save(path, IDS),
        ".json": lambda: save_json([{"ids": IDS}], str(path)),
    }[path.suffix]()
    feeds = feeds_of(embedding, path, dims={"sequence": [3, 3, 5]})
    assert list(feeds) == [name, "max"]
    assert feeds[name]["ids"].dtype == np.int64
    assert feeds[name]["attention_mask"].shape == (1, 3)
    assert feeds["max"]["ids"].tolist() == [[7, 8, 9, 7, 8]] * 4


@pytest.mark.parametrize(
    ("arrays", "words"),
    [
        ({"idz": IDS}, "Did you mean 'ids'"),
        ({"ids": IDS + 0.5}, "is float64, but the model takes int64"),
        ({"ids": IDS[0]}, "lacks the batch dimension"),
        ({"ids": np.zeros((1, 99), int)}, "outside the profile"),
        ({"ids": np.array([{}])}, "pickled"),
    ],
)
def test_wrong_samples(embedding, arrays, words):
    np.savez(embedding.parent / "s.npz", **arrays)
    with pytest.raises(ModelProblem, match=words):
        feeds_of(embedding, embedding.parent / "s.npz", dims={"sequence": [1, 3, 5]})


def test_a_corrupt_sample_is_named(embedding):
    path = embedding.parent / "ids.npy"
    np.save(path, IDS)
    path.write_bytes(path.read_bytes().replace(b"(1, 3)", b"((1, 3"))
    with pytest.raises(ModelProblem, match=r"'ids\.npy' cannot be read"):
        feeds_of(embedding, path)


def test_an_input_of_unknown_rank_is_not_silently_a_scalar():
    ports = [Input(name="x", dtype="float32", shape=None)]
    assert "takes it for a scalar" in unknown_ranks(ports)[0]
    with pytest.raises(ModelProblem, match=r"cannot take the shape \[2, 4\]"):
        plan_shapes(ports, ModelEntry(path="a", inputs={"x": {"shape": "2x4"}}))
