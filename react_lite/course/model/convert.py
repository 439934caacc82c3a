"""Write a publisher's weights as the Q8_0 GGUF file that Ollama reads, one tensor at a time."""

import json
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

import gguf
import numpy as np
from gguf.utility import SafetensorsLocal
from numpy.typing import NDArray

from ...models.base import Json

PRE_TOKENIZERS = {"llama": "smollm", "smollm3": "smaug-bpe"}  # llama.cpp's names for the splits
Q8_0 = gguf.GGMLQuantizationType.Q8_0
ROWS_AT_ONCE = 1024


def convert(folder: Path, files: Iterable[str], target: Path) -> Iterator[int]:
    """Yield how many bytes of the weights are done. They are all bfloat16."""
    config = json.loads((folder / "config.json").read_bytes())
    shards = [SafetensorsLocal(folder / file) for file in files if file.endswith(".safetensors")]
    tensors = {name: tensor for shard in shards for name, tensor in shard.tensors.items()}
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    with closing(gguf.GGUFWriter(target, config["model_type"])) as out:
        _add_shape(out, config)
        _add_tokenizer(out, config, json.loads((folder / "tokenizer.json").read_bytes()))
        for name, tensor in tensors.items():
            new_name = str(names.get_name(name, try_suffixes=(".weight",)))
            kind = Q8_0 if len(tensor.shape) > 1 else gguf.GGMLQuantizationType.F32
            size = int(np.prod(gguf.quant_shape_to_byte_shape(tensor.shape, kind)))
            out.add_tensor_info(new_name, tensor.shape, np.dtype(np.float32), size, kind)
        out.write_header_to_file()
        out.write_kv_data_to_file()
        out.write_ti_data_to_file()
        done = 0
        for name, tensor in tensors.items():
            weights = tensor.mmap_bytes().view("<u2").reshape(tensor.shape)
            out.write_tensor_data(_quantized(_reordered(weights, name, config)))
            yield (done := done + weights.nbytes)


def _reordered(weights: NDArray[np.uint16], name: str, config: Json) -> NDArray[np.uint16]:
    """llama.cpp rotates neighbouring rows, and the publisher pairs each head's two halves."""
    heads = {"q_proj": "num_attention_heads", "k_proj": "num_key_value_heads"}
    if key := heads.get(name.split(".")[-2]):
        halves = weights.reshape(config[key], 2, -1, weights.shape[1])
        return halves.swapaxes(1, 2).reshape(weights.shape)
    return weights


def _quantized(weights: NDArray[np.uint16]) -> NDArray[np.generic]:
    def as_floats(part: NDArray[np.uint16]) -> NDArray[np.float32]:
        return (part.astype(np.uint32) << 16).view(np.float32)  # a bfloat16 is its upper half

    if weights.ndim == 1:
        return as_floats(weights)
    parts = np.array_split(weights, range(ROWS_AT_ONCE, len(weights), ROWS_AT_ONCE))
    return np.concatenate([gguf.quants.quantize(as_floats(part), Q8_0) for part in parts])


def _add_shape(out: gguf.GGUFWriter, config: Json) -> None:
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_block_count(config["num_hidden_layers"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_head_count(config["num_attention_heads"])
    out.add_head_count_kv(config["num_key_value_heads"])
    out.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    out.add_rope_freq_base(config["rope_theta"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])
    out.add_vocab_size(config["vocab_size"])
    out.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)


def _add_tokenizer(out: gguf.GGUFWriter, config: Json, tokenizer: Json) -> None:
    texts = {number: text for text, number in tokenizer["model"]["vocab"].items()}
    kinds = dict.fromkeys(texts, gguf.TokenType.NORMAL)
    for token in tokenizer["added_tokens"]:
        texts[token["id"]] = token["content"]
        kinds[token["id"]] = (
            gguf.TokenType.CONTROL if token["special"] else gguf.TokenType.USER_DEFINED
        )
    numbers, merges = range(config["vocab_size"]), tokenizer["model"]["merges"]
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre(PRE_TOKENIZERS[config["model_type"]])
    out.add_token_list([texts[number] for number in numbers])
    out.add_token_types([kinds[number] for number in numbers])
    out.add_token_merges([each if isinstance(each, str) else " ".join(each) for each in merges])
    out.add_bos_token_id(config["bos_token_id"])
    out.add_eos_token_id(config["eos_token_id"])
    out.add_add_bos_token(False)
