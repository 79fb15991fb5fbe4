"""The encoder-decoder in Transformers: opening it, readying it to learn, and writing it out."""

from collections.abc import Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any

from keyspan.errors import ModelError, option
from keyspan.papers.generator.codec import Codec, Shape
from keyspan.papers.generator.options import DECODING
from keyspan.training.hub import opening


class Origin:
    """The model that training starts from, short of its weights."""

    def __init__(self, name: str) -> None:
        self.name = name
        with opening(name):
            from transformers import AutoConfig, AutoTokenizer

            self.config: Any = AutoConfig.from_pretrained(name, trust_remote_code=False)
            if not self.config.is_encoder_decoder:
                raise ModelError(
                    f"{name} is a {self.config.model_type} model, not an encoder-decoder. Give "
                    f"one such as facebook/bart-base or google-t5/t5-small with {option('base')}."
                )
            # With the space, a first word has the same tokens as anywhere else, and can be copied.
            self.tokenizer: Any = AutoTokenizer.from_pretrained(
                name, add_prefix_space=True, trust_remote_code=False
            )
        if not self.tokenizer.is_fast or len(self.tokenizer) <= len(self.tokenizer.all_special_ids):
            raise ModelError(f"{name} has no tokenizer.json. Save its fast tokenizer beside it.")

    def codec(self, source_tokens: int, lowercase: bool) -> Codec:
        positions = getattr(self.config, "max_position_embeddings", None) or getattr(
            self.config, "n_positions", 512
        )
        end = self.tokenizer.eos_token_id
        end = self.tokenizer.sep_token_id if end is None else end
        shape = Shape(end, positions, min(source_tokens, positions), lowercase)
        return Codec(self.tokenizer.backend_tokenizer.to_str(), shape)

    def network(self, options: Mapping[str, Any], repeats: bool) -> Any:
        """The network, with the dropout and the frozen parts that the options ask for."""
        import torch
        from transformers import AutoModelForSeq2SeqLM

        config, dropout = deepcopy(self.config), options["dropout"]
        if dropout == "auto":  # it takes a fifth of a CPU's time, and one epoch cannot overfit
            dropout = "model" if repeats else 0.0
        if dropout != "model":
            config.update({name: dropout for name in config.to_dict() if "dropout" in name})
        is_random = options["weights"] == "random"
        with opening(self.name):
            if is_random:
                network = AutoModelForSeq2SeqLM.from_config(config, dtype=torch.float32)
            else:
                network = AutoModelForSeq2SeqLM.from_pretrained(
                    self.name, config=config, dtype=torch.float32
                )
        if options["frozen_layers"]:
            encoder = network.get_encoder().requires_grad_(False)
            layers = next(
                module for module in encoder.modules() if isinstance(module, torch.nn.ModuleList)
            )
            layers[options["frozen_layers"] :].requires_grad_(True)
        trained = (
            is_random if options["embeddings"] == "auto" else options["embeddings"] == "trained"
        )
        network.get_input_embeddings().requires_grad_(trained)
        return network

    def describe(self, network: Any, codec: Codec, folder: Path) -> None:
        """Write all but the weights, so that plain Transformers decodes as keyspan does."""
        from transformers import GenerationConfig

        config = deepcopy(self.config)
        config.architectures, config.dtype = [type(network).__name__], "float32"
        if config.model_type == "bart":  # CTranslate2 reads it, and newer configs leave it out
            config.normalize_before = False
        config.save_pretrained(folder)
        self.tokenizer.model_max_length = codec.shape.source_tokens  # BART's states no limit
        self.tokenizer.save_pretrained(folder)
        GenerationConfig(
            num_beams=1,
            do_sample=False,
            min_new_tokens=len(codec.opening) + int(DECODING["min_tokens"].default),
            max_new_tokens=min(int(DECODING["max_tokens"].default), codec.shape.positions - 1),
            decoder_start_token_id=network.generation_config.decoder_start_token_id,
            forced_bos_token_id=codec.opening[0] if codec.opening else None,
            eos_token_id=codec.shape.end,
            pad_token_id=self.tokenizer.pad_token_id,
        ).save_pretrained(folder)
