"""Write react_lite/search/encoder.onnx: the embedding model's arithmetic, with no weights.

The graph is a BERT encoder and the mean over its tokens. Each weight is an input, named as in the
publisher's model.safetensors, so that file is used as it is. This script needs `pip install onnx`.
"""

import re

import onnx

from react_lite.search.embedding import GRAPH

LAYERS = 12
START = """
    count = Size(tokens)
    positions = Range(zero, count, one)
    words = Gather("embeddings.word_embeddings.weight", tokens)
    places = Gather("embeddings.position_embeddings.weight", positions)
    kind = Gather("embeddings.token_type_embeddings.weight", zero)
    together = Sum(words, places, kind)
    x0 = LayerNormalization<epsilon = 1e-12>(
        together, "embeddings.LayerNorm.weight", "embeddings.LayerNorm.bias")
"""


def layer(n: int) -> str:
    def weights(name: str) -> str:
        return f'"encoder.layer.{n}.{name}.weight", "encoder.layer.{n}.{name}.bias"'

    def heads(name: str, order: str) -> str:
        return f"""
        {name}{n} = Gemm<transB = 1>(x{n}, {weights(f"attention.self.{name}")})
        {name}_parts{n} = Reshape({name}{n}, by_head)
        {name}_heads{n} = Transpose<perm = [{order}]>({name}_parts{n})"""

    return f"""
    {heads("query", "1, 0, 2")} {heads("key", "1, 2, 0")} {heads("value", "1, 0, 2")}
    scores{n} = MatMul(query_heads{n}, key_heads{n})
    scaled{n} = Div(scores{n}, root_of_head_size)
    shares{n} = Softmax(scaled{n})
    mixed{n} = MatMul(shares{n}, value_heads{n})
    turned{n} = Transpose<perm = [1, 0, 2]>(mixed{n})
    joined{n} = Flatten(turned{n})
    attended{n} = Gemm<transB = 1>(joined{n}, {weights("attention.output.dense")})
    added{n} = Add(attended{n}, x{n})
    half{n} = LayerNormalization<epsilon = 1e-12>(added{n}, {weights("attention.output.LayerNorm")})
    wide{n} = Gemm<transB = 1>(half{n}, {weights("intermediate.dense")})
    bent{n} = Gelu(wide{n})
    narrow{n} = Gemm<transB = 1>(bent{n}, {weights("output.dense")})
    both{n} = Add(narrow{n}, half{n})
    x{n + 1} = LayerNormalization<epsilon = 1e-12>(both{n}, {weights("output.LayerNorm")})
    """


def encoder(layers: int = LAYERS) -> bytes:
    body = START + "".join(map(layer, range(layers)))
    inputs = [
        f"float[{'?' if 'bias' in name or 'LayerNorm' in name else '?, ?'}] {name}"
        for name in re.findall(r'"[^"]+"', body)
    ]
    model = onnx.parser.parse_model(f"""
    <ir_version: 9, opset_import: ["": 20]>
    encoder (int64[length] tokens, {", ".join(inputs)}) => (float[384] vector)
    <int64 zero = {{0}}, int64 one = {{1}}, int64[1] over_tokens = {{0}},
     int64[3] by_head = {{-1, 12, 32}}, float root_of_head_size = {{{32**0.5}}}>
    {{
        {body}
        vector = ReduceMean<keepdims = 0>(x{layers}, over_tokens)
    }}""")
    onnx.checker.check_model(model)
    return model.SerializeToString()


if __name__ == "__main__":
    GRAPH.write_bytes(encoder())
