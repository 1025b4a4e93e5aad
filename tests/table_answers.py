"""The table answerer alone, over sheets that no file holds."""

from core.files.blocks import Sheet
from generation.catalogue import Catalogue, own_messages
from graph.answerer import GraphAnswerer
from graph.graph import Graphs
from graph.teaching import Teaching
from nlu.question import analyse


def sheet(text):
    header, *rows = (line.strip().split(",") for line in text.strip().splitlines())
    return Sheet("", header, rows, list(range(2, len(rows) + 2)))


class Tables:
    """Calling it gives the answer, if that is sure enough to be stated."""

    def __init__(self, sheets, models, cache_folder=None, read=None):
        self.sheets = sheets

        def files():
            return tuple((path, "", str(id(one))) for path, one in list(sheets.items()))

        self.graphs = Graphs(files, read or (lambda path: [sheets[path]]), Teaching(), models, cache_folder)
        self._answerer = GraphAnswerer(self.graphs, Catalogue(own_messages()).in_)

    def best(self, text):
        return next(iter(self._answerer.answer(analyse(text, "en"), lambda _: None)), None)

    def __call__(self, text):
        return found if (found := self.best(text)) and found.confidence >= 0.5 else None
