"""An instruction-tuned T5 on CTranslate2, which judges and writes English."""

from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from core.models.budget import Priority
from core.models.gpu import ctranslate_options
from core.models.lazy import Model

_LONGEST_PROMPT = 480


class T5(Model[tuple[Tokenizer, Any]]):
    task = "write"

    def _open(self, folder: Path) -> tuple[Tokenizer, Any]:
        from ctranslate2 import Translator

        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        tokenizer.enable_truncation(_LONGEST_PROMPT)
        return tokenizer, Translator(str(folder), **ctranslate_options(self._budget))

    def write(self, prompt: str, most_tokens: int) -> str:
        tokenizer, network = self.load()
        with self._budget.long_turn("writer"):
            result = network.translate_batch(
                [tokenizer.encode(prompt).tokens], beam_size=1, max_decoding_length=most_tokens, disable_unk=True
            )
        return tokenizer.decode([tokenizer.token_to_id(token) or 0 for token in result[0].hypotheses[0]]).strip()

    def log_odds(self, prompt: str) -> float:
        """Of yes against no."""
        chances = self.first_words(prompt, ("yes", "no"))
        return chances["yes"] - chances["no"]

    def first_words(self, prompt: str, options: tuple[str, ...]) -> dict[str, float]:
        """The log of the chance that the reply starts with each word, in either case."""
        tokenizer, network = self.load()
        with self._budget.long_turn("judge", Priority.JUDGING):
            [result] = network.translate_batch(
                [tokenizer.encode(prompt).tokens], beam_size=1, max_decoding_length=1, return_logits_vocab=True
            )
        logits = np.asarray(result.logits[0][0], np.float32)
        logits = logits - np.logaddexp.reduce(logits)
        forms = {word: [tokenizer.token_to_id(f"▁{form}") for form in (word, word.title())] for word in options}
        return {word: float(np.logaddexp.reduce(logits[ids])) for word, ids in forms.items()}
