"""Fetches real ONNX files with trained weights: published ones, and Optimum's exports.

Usage: python benchmarks/published_models.py FOLDER
It needs huggingface_hub, optimum-onnx and silero-vad.
"""

import importlib.metadata
import shutil
import sys
from pathlib import Path

from huggingface_hub import hf_hub_download
from optimum.exporters.onnx import main_export

PUBLISHED = {
    "minilm": ("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx"),
    "minilm-quantized": ("Xenova/all-MiniLM-L6-v2", "onnx/model_quantized.onnx"),
    "whisper-encoder": ("Xenova/whisper-tiny", "onnx/encoder_model.onnx"),
    "whisper-decoder-merged": ("Xenova/whisper-tiny", "onnx/decoder_model_merged.onnx"),
    "piper": ("rhasspy/piper-voices", "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"),
    "kokoro": ("onnx-community/Kokoro-82M-v1.0-ONNX", "onnx/model_quantized.onnx"),
}
EXPORTED = {
    "t5": ("google-t5/t5-small", "text2text-generation-with-past"),
    "distilgpt2": ("distilbert/distilgpt2", "text-generation-with-past"),
    "reranker": ("cross-encoder/ms-marco-MiniLM-L6-v2", "text-classification"),
    "sentiment": ("distilbert/distilbert-base-uncased-finetuned-sst-2-english", "text-classification"),
    "resnet50": ("microsoft/resnet-50", "image-classification"),
    "dinov2": ("facebook/dinov2-small", "feature-extraction"),
    "wav2vec2": ("facebook/wav2vec2-base-960h", "automatic-speech-recognition"),
}

if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for name, (repository, file) in PUBLISHED.items():
        shutil.copyfile(hf_hub_download(repository, file), folder / f"{name}.onnx")
    silero = importlib.metadata.distribution("silero-vad").locate_file("silero_vad/data/silero_vad.onnx")
    shutil.copyfile(silero, folder / "silero-vad.onnx")
    for name, (repository, task) in EXPORTED.items():
        main_export(repository, folder / name, task=task, do_validation=False, no_post_process=True)
