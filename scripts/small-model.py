#!/usr/bin/env python3
"""Converts SmolLM2-135M-Instruct to an 8-bit GGUF file for llama.cpp. Needs `gguf` and `numpy`. See docs/contribute/benchmarks.md.

usage: small-model.py MODEL_FOLDER OUTPUT [LAYERS]

With 1 layer the model writes nonsense, but counts the same tokens many times faster.
"""

import json
import struct
import sys
from pathlib import Path
from typing import Any

import gguf
import numpy as np

QUANTIZATION = gguf.GGMLQuantizationType.Q8_0


def add_shape(writer: gguf.GGUFWriter, config: dict[str, Any], layers: int) -> None:
    writer.add_name("SmolLM2-135M-Instruct")
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_block_count(layers)
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_vocab_size(config["vocab_size"])


def add_tokenizer(writer: gguf.GGUFWriter, config: dict[str, Any], folder: Path) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    vocabulary, merges = tokenizer["model"]["vocab"], tokenizer["model"]["merges"]
    special = {token["id"] for token in tokenizer["added_tokens"] if token["special"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(sorted(vocabulary, key=vocabulary.get))
    writer.add_token_types(
        [gguf.TokenType.CONTROL if index in special else gguf.TokenType.NORMAL for index in range(len(vocabulary))]
    )
    writer.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(json.loads((folder / "tokenizer_config.json").read_bytes())["chat_template"])


def add_tensors(writer: gguf.GGUFWriter, config: dict[str, Any], folder: Path, layers: int) -> None:
    raw = (folder / "model.safetensors").read_bytes()
    body = 8 + struct.unpack_from("<Q", raw)[0]
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, layers)
    rotary_heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for key, entry in json.loads(raw[8:body]).items():
        if key == "__metadata__" or (".layers." in key and int(key.split(".")[2]) >= layers):
            continue
        start, end = entry["data_offsets"]
        # A bfloat16 is the upper half of a float32.
        halves = np.frombuffer(raw, "<u2", (end - start) // 2, body + start)
        tensor = (halves.astype("<u4") << 16).view("<f4").reshape(entry["shape"])
        # llama.cpp wants the two halves of each rotary head interleaved.
        if heads := rotary_heads.get(key.split(".")[-2]):
            tensor = tensor.reshape(heads, 2, -1, tensor.shape[1]).swapaxes(1, 2).reshape(tensor.shape)
        name = names.get_name(key, try_suffixes=(".weight",))
        if tensor.ndim == 1:
            writer.add_tensor(name, tensor)
        else:
            writer.add_tensor(name, gguf.quants.quantize(tensor, QUANTIZATION), raw_dtype=QUANTIZATION)


def main(model_folder: str, output: str, layers: str | None = None) -> None:
    folder = Path(model_folder)
    config = json.loads((folder / "config.json").read_bytes())
    count = int(layers or config["num_hidden_layers"])
    writer = gguf.GGUFWriter(output, "llama")
    add_shape(writer, config, count)
    add_tokenizer(writer, config, folder)
    add_tensors(writer, config, folder, count)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    main(*sys.argv[1:])
