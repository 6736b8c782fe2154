# CTranslate2's specs and SentencePiece have no type information.
# pyright: basic, reportAttributeAccessIssue=false, reportIndexIssue=false
"""Turns a T5 checkpoint into an int8 CTranslate2 model with NumPy alone. CTranslate2's own converter needs torch."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy
from ctranslate2.specs import Activation, TransformerSpec
from safetensors import SafetensorError, safe_open
from sentencepiece import SentencePieceProcessor

from rentl_core.errors import ConfigError


def convert(source: Path, destination: Path) -> None:
    try:
        config = json.loads((source / "config.json").read_bytes())
        if config["model_type"] != "t5":
            raise ValueError(f"its type is {config['model_type']!r}")
        with safe_open(source / "model.safetensors", framework="numpy") as tensors:
            spec = _Checkpoint(config, tensors).spec()
        vocabulary = _vocabulary(source / "spiece.model", config["vocab_size"])
        spec.register_source_vocabulary(vocabulary)
        spec.register_target_vocabulary(vocabulary)
        spec.validate()
    except (KeyError, TypeError, ValueError, RuntimeError, SafetensorError) as error:
        raise ConfigError(
            f"{source} does not hold a T5 model that the embedded translator can read: {error}.",
            'Set model_id to "google-t5/t5-small", or to a folder with a whole copy of a T5 model.',
        ) from error
    spec.optimize(quantization="int8")
    spec.save(str(destination))
    shutil.copyfile(source / "spiece.model", destination / "spiece.model")


def _vocabulary(path: Path, size: int) -> list[str]:
    pieces = SentencePieceProcessor(model_proto=path.read_bytes())
    return [pieces.id_to_piece(index) if index < len(pieces) else f"<unused_{index}>" for index in range(size)]


class _Checkpoint:
    def __init__(self, config: dict[str, Any], tensors: Any) -> None:
        self._config, self._tensors = config, tensors
        self._is_gated = "gated" in config.get("feed_forward_proj", "")

    def spec(self) -> TransformerSpec:
        config = self._config
        spec = TransformerSpec.from_config(
            (config["num_layers"], config.get("num_decoder_layers") or config["num_layers"]),
            config["num_heads"],
            activation=Activation.GELUTanh if self._is_gated else Activation.RELU,
            ffn_glu=self._is_gated,
            relative_attention_bias=True,
            rms_norm=True,
        )
        embeddings = self._weight("shared")
        spec.encoder.embeddings[0].weight = spec.decoder.embeddings.weight = embeddings
        self._fill_stack(spec.encoder, "encoder")
        self._fill_stack(spec.decoder, "decoder")
        if config.get("tie_word_embeddings", True):
            spec.decoder.projection.weight = embeddings
            spec.decoder.scale_outputs = config["d_model"] ** -0.5
        else:
            spec.decoder.projection.weight = self._weight("lm_head")
        spec.config.bos_token = spec.config.decoder_start_token = "<pad>"
        return spec

    def _weight(self, name: str) -> numpy.ndarray:
        return self._tensors.get_tensor(f"{name}.weight").astype(numpy.float32, copy=False)

    def _fill_stack(self, stack: Any, side: str) -> None:
        stack.scale_embeddings = False
        stack.layer_norm.gamma = self._weight(f"{side}.final_layer_norm")
        # Only the first block stores the position bias; all blocks use it.
        position_bias = self._weight(f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias")
        reach = numpy.int32(self._config.get("relative_attention_max_distance", 128))
        for index, block in enumerate(stack.layer):
            prefix = f"{side}.block.{index}.layer"
            self._fill_attention(block.self_attention, f"{prefix}.0", "SelfAttention", ("qkv", "o"))
            block.self_attention.relative_attention_bias = position_bias
            block.self_attention.relative_attention_max_distance = reach
            if side == "decoder":
                self._fill_attention(block.attention, f"{prefix}.1", "EncDecAttention", ("q", "kv", "o"))
            self._fill_feed_forward(block.ffn, f"{prefix}.{2 if side == 'decoder' else 1}")

    def _fill_attention(self, attention: Any, prefix: str, kind: str, fused_matrices: tuple[str, ...]) -> None:
        attention.queries_scale = 1.0
        attention.layer_norm.gamma = self._weight(f"{prefix}.layer_norm")
        for linear, matrices in zip(attention.linear, fused_matrices, strict=True):
            linear.weight = numpy.concatenate([self._weight(f"{prefix}.{kind}.{matrix}") for matrix in matrices])

    def _fill_feed_forward(self, network: Any, prefix: str) -> None:
        network.layer_norm.gamma = self._weight(f"{prefix}.layer_norm")
        network.linear_0.weight = self._weight(f"{prefix}.DenseReluDense.{'wi_0' if self._is_gated else 'wi'}")
        if self._is_gated:
            network.linear_0_noact.weight = self._weight(f"{prefix}.DenseReluDense.wi_1")
        network.linear_1.weight = self._weight(f"{prefix}.DenseReluDense.wo")
