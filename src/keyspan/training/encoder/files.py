"""An encoder's files: from Hugging Face, and to and from ONNX with weights of 8 bits.

The ONNX file is the only copy of the weights, so fine-tuning starts from it too.
"""

import logging
import warnings
from copy import deepcopy
from pathlib import Path
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from keyspan.errors import ModelError, option
from keyspan.pipeline.encoder.scorer import NETWORK, TOKENIZER, Encoder
from keyspan.pipeline.encoder.windows import WINDOW
from keyspan.training.encoder.network import Network
from keyspan.training.hub import opening

EXTRA = "fine-tune"
_WORTH_ROUNDING = 1000  # weights in a layer
_MOST_WEIGHT = 63  # processors without VNNI overflow on larger ones
_MOST_BYTES = 2_000_000_000  # of an ONNX file


class Opened(NamedTuple):
    network: Network
    tokenizer: Any  # of the `tokenizers` library
    window: int


def from_hub(name: str) -> Opened:
    with opening(name, EXTRA):
        from transformers import AutoConfig, AutoModel, AutoTokenizer

        config = AutoConfig.from_pretrained(name, trust_remote_code=False)
        if config.is_encoder_decoder:
            raise ModelError(
                f"{name} is an encoder-decoder. Train it with {option('method', 'generator')}."
            )
        given = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        tokenizer = given.backend_tokenizer if given.is_fast else None
        if tokenizer:
            tokenizer.no_padding()
            tokenizer.no_truncation()
        if not tokenizer or len(tokenizer.encode("").ids) < 2 or len(given) < 100:
            raise ModelError(
                f"{name} has no tokenizer.json of an encoder, which marks a text's start and end. "
                "Give a model such as sentence-transformers/all-MiniLM-L6-v2."
            )
        encoder = AutoModel.from_pretrained(name, dtype=torch.float32, trust_remote_code=False)
    if encoder.num_parameters() > _MOST_BYTES:
        raise ModelError(
            f"{name} is past the limit of {_MOST_BYTES:,} weights. Take a smaller one."
        )
    # Some models count their positions from 2.
    positions = getattr(config, "max_position_embeddings", WINDOW + 2) - 2
    return Opened(Network(encoder), tokenizer, min(WINDOW, positions))


def from_part(part: Encoder) -> Opened:
    import onnx
    from tokenizers import Tokenizer

    folder = part.attached.folder
    with opening(str(folder), EXTRA):
        from transformers import AutoConfig, AutoModel

        config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
        network = Network(AutoModel.from_config(config, dtype=torch.float32))
    stored = {
        weights.name: torch.tensor(onnx.numpy_helper.to_array(weights))
        for weights in onnx.load(folder / NETWORK, load_external_data=False).graph.initializer
    }
    for name, weights in network.named_parameters():
        layer = name.removesuffix("weight")
        if f"{layer}columns" in stored:
            weights.data = (stored[f"{layer}columns"] * stored[f"{layer}scale"]).T.contiguous()
        elif f"{layer}rows" in stored:
            weights.data = stored[f"{layer}rows"] * stored[f"{layer}scale"]
        elif name in stored:  # the others, such as a pooler's, play no part
            weights.data = stored[name]
    return Opened(network, Tokenizer.from_file(str(folder / TOKENIZER)), part.window)


def write(opened: Opened, folder: Path) -> None:
    import onnx
    import onnxscript.optimizer

    network = _rounded(deepcopy(opened.network).eval().cpu())
    network.encoder.set_attn_implementation("eager")  # the others export with needless masks
    example = torch.ones((1, 12), dtype=torch.int64), torch.arange(1, 4), torch.arange(2, 5)
    length, spans = torch.export.Dim("length", min=3, max=opened.window), torch.export.Dim("spans")
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            network,
            example,
            dynamic_shapes=({1: length}, {0: spans}, {0: spans}),
            input_names=["pieces", "first", "last"],
            opset_version=20,
            optimize=False,  # it would merge and rename weights
            verbose=False,
        )
    assert program
    onnxscript.optimizer.inline(program.model)
    onnxscript.optimizer.remove_unused_nodes(program.model)
    model = program.model_proto
    graph = model.graph
    parts: list[Any] = [model, graph, *graph.node, *graph.input, *graph.output]
    for element in (*parts, *graph.value_info, *graph.initializer):
        element.ClearField("metadata_props")  # these name this machine's files
    folder.mkdir(parents=True, exist_ok=True)
    onnx.save(model, folder / NETWORK)
    opened.tokenizer.save(str(folder / TOKENIZER), pretty=False)
    opened.network.encoder.config.save_pretrained(folder)


def _rounded(network: Network) -> Network:
    words = network.encoder.get_input_embeddings()
    for name, layer in list(network.named_modules()):
        if layer is words:
            network.set_submodule(name, _RoundedEmbedding(words.weight.data))
        elif type(layer) is nn.Linear and layer.weight.numel() >= _WORTH_ROUNDING:
            network.set_submodule(name, _RoundedLinear(layer))
    return network


class _RoundedEmbedding(nn.Module):
    def __init__(self, weights: Tensor) -> None:
        super().__init__()
        self.scale = nn.Buffer(weights.abs().amax(1, keepdim=True).clamp(min=1e-9) / 127)
        self.rows = nn.Buffer((weights / self.scale).round().to(torch.int8))

    def forward(self, pieces: Tensor) -> Tensor:
        rows, scale = (nn.functional.embedding(pieces, table) for table in (self.rows, self.scale))
        return rows.float() * scale


class _RoundedLinear(nn.Module):
    """It only stands for ONNX's operators, which ONNX Runtime fuses into one."""

    def __init__(self, layer: nn.Linear) -> None:
        super().__init__()
        weights = layer.weight.data.T
        self.scale = nn.Buffer(weights.abs().amax(0).clamp(min=1e-9) / _MOST_WEIGHT)
        self.columns = nn.Buffer((weights / self.scale).round().to(torch.int8).contiguous())
        self.bias = layer.bias

    def forward(self, values: Tensor) -> Tensor:
        rounded, scale, zero = torch.onnx.ops.symbolic_multi_out(
            "DynamicQuantizeLinear",
            (values,),
            dtypes=(torch.uint8, torch.float32, torch.uint8),
            shapes=(values.shape, (), ()),
        )
        shape = (*values.shape[:-1], self.columns.shape[1])
        product = torch.onnx.ops.symbolic(
            "MatMulInteger", (rounded, self.columns, zero), dtype=torch.int32, shape=shape
        )
        result = product.float() * (scale * self.scale)
        return result if self.bias is None else result + self.bias
