"""Real architectures, exported as their users export them. Most are scaled down, with random weights.

Usage: python benchmarks/zoo_models.py FOLDER [tuning|held-out|NAME]...
It needs PyTorch, torchvision, timm, transformers, diffusers and onnxscript. The held-out third is exported only after
trtbot has been tuned on the rest.
"""

import sys
import warnings
from pathlib import Path

import timm
import torch
import torchvision.models as tv
import transformers as hf
from torch import nn

SMALL = {"hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 4, "intermediate_size": 128}
SEQ2SEQ = {"d_model": 64, "encoder_layers": 2, "decoder_layers": 2, "encoder_ffn_dim": 128, "decoder_ffn_dim": 128}
HEADS = {"encoder_attention_heads": 4, "decoder_attention_heads": 4}
BATCH, PICTURE, TEXT = {0: "batch"}, {0: "batch", 2: "height", 3: "width"}, {0: "batch", 1: "sequence"}
NO_WEIGHTS = {"weights": None, "weights_backbone": None}


class Call(nn.Module):
    """Gives a model positional inputs and plain tensors as outputs."""

    def __init__(self, model, function):
        super().__init__()
        self.model, self.function = model, function

    def forward(self, *inputs):
        return self.function(self.model, *inputs)


def image(model, size=224, axes=BATCH, pick=lambda out: out, channels=3, batch=2):
    return Call(model, lambda m, x: pick(m(x))), {"image": (torch.rand(batch, channels, size, size), axes)}


def tokens(length=12, axes=TEXT):
    return torch.randint(5, 100, (2, length)), axes


def mask(length=12, axes=TEXT):
    return torch.ones(2, length, dtype=torch.int64), axes


def text(model):
    return Call(model, lambda m, ids, am: m(input_ids=ids, attention_mask=am)[0]), {
        "input_ids": tokens(),
        "attention_mask": mask(),
    }


def seq2seq(model):
    inputs = {
        "input_ids": tokens(),
        "attention_mask": mask(),
        "decoder_input_ids": tokens(5, {0: "batch", 1: "target"}),
    }
    return Call(
        model, lambda m, a, b, c: m(input_ids=a, attention_mask=b, decoder_input_ids=c, use_cache=False)[0]
    ), inputs


def cached(model, heads, size):
    def step(m, ids, attention_mask, positions, *past):
        cache = hf.DynamicCache()
        for layer in range(len(past) // 2):
            cache.update(past[2 * layer], past[2 * layer + 1], layer)
        out = m(input_ids=ids, attention_mask=attention_mask, position_ids=positions, past_key_values=cache)
        return out.logits, *(each for layer in out.past_key_values.layers for each in (layer.keys, layer.values))

    inputs = {"input_ids": tokens(3), "attention_mask": mask(8, {0: "batch", 1: "total"})}
    inputs["position_ids"] = (torch.arange(5, 8).repeat(2, 1), TEXT)
    for name in (f"past.{n}.{kind}" for n in range(model.config.num_hidden_layers) for kind in ("key", "value")):
        inputs[name] = (torch.randn(2, heads, 5, size), {0: "batch", 2: "past"})
    return Call(model, step), inputs


def waveform(model):
    return Call(model, lambda m, x: m(x)[0]), {"input_values": (torch.randn(2, 4000), {0: "batch", 1: "n"})}


def detector(model, size):
    return Call(model, lambda m, x: tuple(m(list(x))[0].values())), {"image": (torch.rand(1, 3, size, size), {})}


def detr(model, size=256):
    return image(model, size, PICTURE, lambda out: (out.logits, out.pred_boxes))


def flow():
    frame = (torch.rand(2, 3, 128, 128), PICTURE)
    return Call(tv.optical_flow.raft_small(), lambda m, a, b: m(a, b, 3)[-1]), {"first": frame, "second": frame}


def crnn():
    layers = nn.ModuleList([nn.Conv2d(1, 16, 3, 2, 1), nn.LSTM(256, 32, bidirectional=True), nn.Linear(64, 37)])

    def read(m, x):
        return m[2](m[1](m[0](x).relu().flatten(1, 2).permute(2, 0, 1))[0])

    return Call(layers, read), {"image": (torch.rand(2, 1, 32, 100), {0: "batch", 3: "width"})}


def diffusion():
    import diffusers

    blocks = {"down_block_types": ["CrossAttnDownBlock2D", "DownBlock2D", "DownBlock2D"]}
    blocks["up_block_types"] = ["UpBlock2D", "UpBlock2D", "CrossAttnUpBlock2D"]
    model = diffusers.UNet2DConditionModel(
        block_out_channels=[32, 32, 64], cross_attention_dim=32, layers_per_block=1, **blocks
    )
    inputs = {"sample": (torch.randn(2, 4, 16, 16), PICTURE), "timestep": (torch.tensor([10.0, 500.0]), BATCH)}
    return Call(model, lambda m, *x: m(*x)[0]), inputs | {"context": (torch.randn(2, 7, 32), TEXT)}


def whisper():
    model = hf.WhisperForConditionalGeneration(hf.WhisperConfig(**SEQ2SEQ, **HEADS))
    inputs = {"features": (torch.randn(2, 80, 3000), BATCH), "decoder_input_ids": tokens(5)}
    return Call(model, lambda m, a, b: m(input_features=a, decoder_input_ids=b, use_cache=False)[0]), inputs


def first(out):
    return out[0]


def segments(out):
    return out["out"]


def rt_detr():
    backbone = hf.RTDetrResNetConfig(depths=[1] * 4, out_indices=[2, 3, 4])
    return detr(
        hf.RTDetrForObjectDetection(hf.RTDetrConfig(backbone_config=backbone, decoder_layers=2, num_queries=50))
    )


def speech(kind):
    settings = SMALL | {"conv_dim": [32] * 7, "num_conv_pos_embedding_groups": 4}
    return waveform(getattr(hf, f"{kind}ForCTC")(getattr(hf, f"{kind}Config")(**settings)))


def depth():
    backbone = hf.Dinov2Config(
        **SMALL | {"num_hidden_layers": 4}, out_indices=[1, 2, 3, 4], reshape_hidden_states=False
    )
    config = hf.DepthAnythingConfig(backbone_config=backbone, reassemble_hidden_size=64)
    return image(hf.DepthAnythingForDepthEstimation(config), 126, PICTURE, first)


def llama_like(kind):
    config = getattr(hf, f"{kind}Config")(**SMALL, num_key_value_heads=2, vocab_size=1000, pad_token_id=0)
    return cached(getattr(hf, f"{kind}ForCausalLM")(config), 2, 16)


def trained(kind, name):
    return getattr(hf, kind).from_pretrained(name)


# Each name has its exporter and a function that returns the module and its inputs with their dynamic axes.
TUNING = {
    "resnet18-trained": ("script", lambda: image(timm.create_model("resnet18.a1_in1k", pretrained=True))),
    "mobilenetv3": ("dynamo", lambda: image(timm.create_model("mobilenetv3_small_100"), axes=PICTURE)),
    "vit": ("dynamo", lambda: image(hf.ViTForImageClassification(hf.ViTConfig(**SMALL)), pick=first)),
    "swin": ("script", lambda: image(hf.SwinModel(hf.SwinConfig(embed_dim=24, depths=[2] * 4)), 224, PICTURE, first)),
    "convnext": ("script", lambda: image(timm.create_model("convnext_atto"), axes=PICTURE)),
    "rt-detr": ("script", rt_detr),
    "yolos": ("script", lambda: detr(hf.YolosForObjectDetection(hf.YolosConfig(**SMALL, image_size=[256, 256])))),
    "ssdlite": (
        "script",
        lambda: detector(tv.detection.ssdlite320_mobilenet_v3_large(**NO_WEIGHTS, num_classes=4), 320),
    ),
    "faster-rcnn": ("script", lambda: detector(tv.detection.fasterrcnn_mobilenet_v3_large_320_fpn(**NO_WEIGHTS), 320)),
    "segformer": (
        "script",
        lambda: image(hf.SegformerForSemanticSegmentation(hf.SegformerConfig()), 128, PICTURE, first),
    ),
    "lraspp": (
        "dynamo",
        lambda: image(tv.segmentation.lraspp_mobilenet_v3_large(**NO_WEIGHTS), 128, PICTURE, segments),
    ),
    "depth-anything": ("script", depth),
    "raft": ("script", flow),
    "crnn": ("script", crnn),
    "wav2vec2": ("script", lambda: speech("Wav2Vec2")),
    "whisper": ("dynamo", whisper),
    "minilm-trained": ("dynamo", lambda: text(trained("AutoModel", "sentence-transformers/all-MiniLM-L6-v2"))),
    "roberta": ("dynamo", lambda: text(hf.RobertaModel(hf.RobertaConfig(**SMALL, max_position_embeddings=66)))),
    "modernbert": ("dynamo", lambda: text(hf.ModernBertModel(hf.ModernBertConfig(**SMALL)))),
    "t5-trained": ("script", lambda: seq2seq(trained("T5ForConditionalGeneration", "google-t5/t5-small"))),
    "gpt2-cache": ("dynamo", lambda: cached(hf.GPT2LMHeadModel(hf.GPT2Config(n_embd=64, n_layer=2, n_head=4)), 4, 16)),
    "llama-cache": ("dynamo", lambda: llama_like("Llama")),
    "diffusion-unet": ("script", diffusion),
}
HELD_OUT = {
    "efficientnet": ("script", lambda: image(timm.create_model("efficientnet_b0"), axes=PICTURE)),
    "mobilevit": ("script", lambda: image(timm.create_model("mobilevit_xxs"), 256, PICTURE)),
    "dinov2-trained": ("dynamo", lambda: image(trained("AutoModel", "facebook/dinov2-small"), 224, PICTURE, first)),
    "detr-trained": ("script", lambda: detr(trained("DetrForObjectDetection", "facebook/detr-resnet-50"))),
    "retinanet": (
        "script",
        lambda: detector(tv.detection.retinanet_resnet50_fpn(**NO_WEIGHTS, num_classes=4, min_size=256), 256),
    ),
    "deeplabv3": (
        "script",
        lambda: image(tv.segmentation.deeplabv3_mobilenet_v3_large(**NO_WEIGHTS), 128, PICTURE, segments),
    ),
    "glpn": ("script", lambda: image(hf.GLPNForDepthEstimation(hf.GLPNConfig()), 128, PICTURE, first)),
    "hubert": ("dynamo", lambda: speech("Hubert")),
    "deberta": ("dynamo", lambda: text(hf.DebertaV2Model(hf.DebertaV2Config(**SMALL, relative_attention=True)))),
    "clip-text": ("dynamo", lambda: text(hf.CLIPTextModel(hf.CLIPTextConfig(**SMALL)))),
    "bart": ("dynamo", lambda: seq2seq(hf.BartForConditionalGeneration(hf.BartConfig(**SEQ2SEQ, **HEADS)))),
    "qwen2-cache": ("dynamo", lambda: llama_like("Qwen2")),
}


def settle_norms(module, examples):
    """With made-up statistics, an untrained network's values fade to nothing, so an engine proves nothing."""
    module.eval()
    norms = [layer for layer in module.modules() if isinstance(layer, nn.BatchNorm2d)]
    for norm in norms:
        norm.train().momentum = None
        norm.weight.data.clamp_(min=0.5)
    if norms:
        with torch.no_grad():
            module(*(torch.randn(16, *each.shape[1:]) for each in examples))


def export(name, folder):
    torch.manual_seed(0)
    exporter, make = (TUNING | HELD_OUT)[name]
    module, inputs = make()
    examples = tuple(example for example, _ in inputs.values())
    if not name.endswith("-trained") and name not in ("ssdlite", "faster-rcnn", "retinanet"):
        settle_norms(module, examples)
    if exporter == "dynamo":
        axes = [dict.fromkeys(axes, torch.export.Dim.DYNAMIC) for _, axes in inputs.values()]
        options = {"dynamo": True, "dynamic_shapes": (tuple(axes),), "external_data": False, "verbose": False}
    else:
        options = {
            "dynamo": False,
            "dynamic_axes": {key: axes for key, (_, axes) in inputs.items()},
            "opset_version": 17,
        }
    torch.onnx.export(module.eval(), examples, folder / f"{name}.onnx", input_names=list(inputs), **options)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    home, groups = Path(sys.argv[1]), {"tuning": TUNING, "held-out": HELD_OUT}
    home.mkdir(parents=True, exist_ok=True)
    for each in (name for word in sys.argv[2:] or groups for name in groups.get(word, [word])):
        try:
            export(each, home)
        except Exception as error:  # one exporter's fault must not cost the other models
            print(f"{each} could not be exported: {str(error)[:300]}", flush=True)
