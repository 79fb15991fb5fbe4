"""How alike a document and its phrases are, by a sentence encoder."""

from collections.abc import Sequence
from multiprocessing import parent_process
from pathlib import Path
from typing import Any

from keyspan.arrays import Floats
from keyspan.errors import ModelError, option
from keyspan.training.hub import opening

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
_MOST_TOKENS = 256  # what MiniLM was trained on
_MOST_CHARACTERS = 10_000


class Encoder:
    def __init__(self, name: str) -> None:
        with opening(name):
            import torch
            from transformers import AutoModel, AutoTokenizer

            self._tokenizer: Any = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
            self._network: Any = AutoModel.from_pretrained(name, trust_remote_code=False)
        if self._network.config.is_encoder_decoder:
            raise ModelError(
                f"{name} is an encoder-decoder, and autokeygen needs a sentence encoder. Leave "
                f"out {option('base')}, or give one such as {MINILM}."
            )
        self._network.to("cuda" if torch.cuda.is_available() else "cpu")
        if parent_process():  # workers already share out the cores
            torch.set_num_threads(1)

    def save(self, folder: Path) -> None:
        self._tokenizer.save_pretrained(folder)
        self._network.save_pretrained(folder)

    def likeness(self, text: str, phrases: Sequence[str]) -> Floats:
        """Cosines. One document at a time, so that no other can change the rounding."""
        return self._embed(phrases) @ self._embed([text[:_MOST_CHARACTERS]])[0]

    def _embed(self, texts: Sequence[str]) -> Floats:
        import torch

        readable = [text.encode(errors="replace").decode() for text in texts]
        most = min(_MOST_TOKENS, self._tokenizer.model_max_length)
        inputs = self._tokenizer(
            readable, padding=True, truncation=True, max_length=most, return_tensors="pt"
        ).to(self._network.device)
        with torch.inference_mode():
            states = self._network(**inputs).last_hidden_state
            summed = (states * inputs["attention_mask"][..., None]).sum(dim=1)
            return torch.nn.functional.normalize(summed.float()).cpu().numpy()
