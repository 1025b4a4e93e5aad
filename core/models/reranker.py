from core.models.network import Network


class Reranker(Network):
    task = "rank"
    max_tokens = 256

    def relevance(self, question: str, text: str) -> float:
        """The log-odds that `text` answers `question`."""
        return float(self._run(question, text)[1][-1])
