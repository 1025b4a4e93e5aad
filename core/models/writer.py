"""An instruction-tuned T5 on CTranslate2."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from tokenizers import Tokenizer

from core.models.gpu import ctranslate_options
from core.models.lazy import Model

_LONGEST_PROMPT = 480


class Writer(Model[tuple[Tokenizer, Any]]):
    task = "write"

    def _open(self, folder: Path) -> tuple[Tokenizer, Any]:
        from ctranslate2 import Translator

        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        tokenizer.enable_truncation(_LONGEST_PROMPT)
        return tokenizer, Translator(str(folder), **ctranslate_options(self._budget))

    def write(self, prompt: str, most_tokens: int) -> str:
        tokenizer, network = self.load()
        with self._budget.long_turn(self.role):
            result = network.translate_batch(
                [tokenizer.encode(prompt).tokens], beam_size=1, max_decoding_length=most_tokens, disable_unk=True
            )
        return tokenizer.decode([tokenizer.token_to_id(token) or 0 for token in result[0].hypotheses[0]]).strip()

    def choose(self, prompt: str, options: Sequence[str]) -> dict[str, float]:
        """The chance of each option, from the first token of the reply."""
        tokenizer, network = self.load()
        with self._budget.long_turn(self.role):
            results = network.translate_batch(
                [tokenizer.encode(prompt).tokens],
                beam_size=1,
                max_decoding_length=1,
                num_hypotheses=8,
                return_alternatives=True,
                return_scores=True,
            )
        chances = dict.fromkeys(options, 1e-9)
        for tokens, score in zip(results[0].hypotheses, results[0].scores, strict=True):
            if (word := "".join(tokens).lstrip("▁").lower()) in chances:
                chances[word] += float(np.exp(score))
        return {option: chance / sum(chances.values()) for option, chance in chances.items()}
