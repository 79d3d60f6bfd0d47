"""Real samples, task metrics, profiles and budgets, in whole trials with the stand-in for trtexec."""

import dataclasses
import json

import numpy as np
import pytest
import soundfile
from PIL import Image
from tokenizers import Tokenizer, models, pre_tokenizers

from tests.support import investigating, trtexec_double
from tests.support.investigating import job_for
from tests.support.models import EMBEDDING, make_model, normal
from trtbot.config import Target
from trtbot.flows.slow_layers import with_slow_layers
from trtbot.history.analysis.changes import outcome_change
from trtbot.history.store.records import Entry
from trtbot.render.summary import sentences
from trtbot.results import Gpu
from trtbot.trial.run import run_trial

context = investigating.context
CLASSIFIER = make_model(
    "(float[2,3,4,4] x) => (float[2,5] y) { [flat] f = Flatten(x) [head] y = MatMul(f, w) }", w=normal(48, 5)
)


@pytest.fixture
def job(context, tmp_path):
    def make(model, fault="none", **settings):
        target = Target(trtexec=str(trtexec_double.install(tmp_path, "10.3.0", fault)))
        context.machine(target).environment.gpu = Gpu(name="Stand-in", uuid="GPU-trtexec-double")
        return dataclasses.replace(job_for(context, model, **settings), target=target, root=tmp_path, fresh=True)

    return make


def fed(trial, name, feed=0):
    return np.load(trial.inputs.feeds[feed].files[name])


def test_pictures_fill_a_fixed_batch_and_are_judged_by_top_1(context, job, tmp_path):
    for name, mode, colour in (("a.png", "RGB", (255, 0, 0)), ("b.JPG", "L", 90), ("c.png", "RGBA", (0, 9, 200, 255))):
        Image.new(mode, (8, 4), colour).save(tmp_path / name)
    preprocess = {"resize": "letterbox", "scale": "1/255", "mean": 0.5, "std": 0.5, "channels": "bgr", "fill": 0}
    trial = run_trial(context, job(CLASSIFIER, samples="?.*", preprocess=preprocess, outputs={"y": "top_k"}))
    assert (trial.result.status, trial.result.scores[0].summary) == ("passed", "top-1 agrees on 3 of 3 samples")
    assert fed(trial, "x")[0, :, :2, 0].tolist() == [[-1, -1], [-1, -1], [-1, 1]]


def test_a_metric_that_is_not_met_fails_and_shows_the_worst_picture(context, job, tmp_path):
    Image.new("RGB", (4, 4), (9, 99, 199)).save(tmp_path / "a.png")
    result = run_trial(context, job(CLASSIFIER, "negates", samples="a.png", outputs={"y": "cosine"})).result
    assert (result.status, result.scores[0].worst[0].sample) == ("failed", "a.png")
    assert result.scores[0].worst[0].image


def test_hugging_faces_preprocessor_is_read_with_its_switches(context, job, tmp_path):
    Image.new("RGB", (9, 9), (255, 255, 255)).save(tmp_path / "a.png")
    config = {"size": {"height": 4, "width": 4}, "do_normalize": False, "image_mean": [9, 9, 9], "rescale_factor": 0.5}
    (tmp_path / "p.json").write_text(json.dumps(config))
    assert fed(run_trial(context, job(CLASSIFIER, samples="a.png", preprocess="p.json")), "x").max() == 127.5


def test_each_line_of_text_is_a_sample_and_runs_in_the_profile_that_holds_it(context, job, tmp_path):
    tokenizer = Tokenizer(models.WordLevel({"?": 0, "a": 1, "cat": 2}, "?"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(str(tmp_path / "t.json"))
    (tmp_path / "s.txt").write_text("cat\r\n\r\na cat sat\r\n", encoding="utf-8-sig")
    model = make_model(EMBEDDING, table=normal(50, 4), positions=normal(20, 4))
    profiles = [{"sequence": [2, 2, 4]}, {"sequence": 9}]
    settings = {"samples": "s.txt", "tokenizer": "t.json", "dims": {"batch": 1}, "profiles": profiles}
    trial = run_trial(context, job(model, **settings, outputs={"y": "cosine"}))
    assert trial.result.status == "passed", trial.result.diagnoses[0].summary
    assert [feed.label for feed in trial.inputs.feeds] == ["s.txt:1", "s.txt:3", "max", "opt of profile 2"]
    assert (fed(trial, "ids", 1).tolist(), fed(trial, "attention_mask").tolist()) == ([[1, 2, 0]], [[1, 0]])


def test_sound_is_mixed_down_and_a_wrong_rate_or_a_broken_file_is_named(context, job, tmp_path):
    soundfile.write(tmp_path / "a.wav", np.tile([[0.5, 0.0]], (6, 1)), 8000)
    (tmp_path / "b.wav").write_text("no sound")
    model = make_model("(float[1,8] x) => (float[1,8] y) { y = Neg(x) }")
    assert fed(run_trial(context, job(model, samples="a.wav")), "x").tolist() == [[0.25] * 6 + [0, 0]]
    for settings, said in (
        ({"samples": "a.wav", "preprocess": {"sample_rate": 16000}}, "8000"),
        ({"samples": "b.wav"}, "'b.wav'"),
    ):
        assert said in run_trial(context, job(model, **settings)).result.diagnoses[0].summary


def test_a_broken_budget_fails_and_names_the_layer_that_was_added(context, job):
    slower = make_model(
        "(float[2,3,4,4] x) => (float[2,5] y) { [flat] f = Flatten(x) [added] s = Sin(f) [head] y = MatMul(s, w) }",
        w=normal(48, 5),
    )
    now = job(slower, budget={"latency": {"local": "0.1ms", "orin": "1us"}, "engine_size": "1MiB"})
    result = with_slow_layers(context, now, run_trial(context, now).result, job(CLASSIFIER))
    (cause,) = result.diagnoses
    assert (result.status, cause.category, cause.nodes) == ("failed", "budget", ["added"])
    assert cause.summary == "Its latency is 0.25 ms, and the budget is 0.1 ms. The extra time goes to added."
    assert sentences.outcome(result) == "failed to meet its budget"
    before = Entry.of(run_trial(context, job(CLASSIFIER)).result)
    assert outcome_change(before, Entry.of(result)).summary == "It does not meet its budget."


def test_a_budget_that_cannot_be_measured_is_not_met(context):
    result = run_trial(context, job_for(context, CLASSIFIER, budget={"latency": "1s"})).result
    assert (result.status, "could not be measured" in result.diagnoses[0].summary) == ("failed", True)
