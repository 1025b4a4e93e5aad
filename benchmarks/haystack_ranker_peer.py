"""BM25, MiniLM and a cross-encoder in Haystack, over a folder's Markdown and text. Run by real_bots.py."""

import json
import sys
from pathlib import Path

from haystack import Document, Pipeline
from haystack.components.joiners import DocumentJoiner
from haystack.components.preprocessors import DocumentSplitter
from haystack.components.retrievers.in_memory import InMemoryBM25Retriever, InMemoryEmbeddingRetriever
from haystack.document_stores.in_memory import InMemoryDocumentStore
from haystack_integrations.components.embedders.sentence_transformers import (
    SentenceTransformersDocumentEmbedder,
    SentenceTransformersTextEmbedder,
)
from haystack_integrations.components.rankers.sentence_transformers import SentenceTransformersSimilarityRanker

EMBEDDER, RANKER = "sentence-transformers/all-MiniLM-L6-v2", "cross-encoder/ms-marco-MiniLM-L6-v2"

files = [Document(content=path.read_text("utf-8")) for path in sorted(Path(sys.argv[1]).rglob("*")) if path.is_file()]
splitter, embedder = DocumentSplitter(), SentenceTransformersDocumentEmbedder(model=EMBEDDER, progress_bar=False)
store = InMemoryDocumentStore()
store.write_documents(embedder.run(splitter.run(files)["documents"])["documents"])

pipeline = Pipeline()
pipeline.add_component("embedder", SentenceTransformersTextEmbedder(model=EMBEDDER, progress_bar=False))
pipeline.add_component("dense", InMemoryEmbeddingRetriever(store))
pipeline.add_component("keywords", InMemoryBM25Retriever(store))
pipeline.add_component("joiner", DocumentJoiner())
pipeline.add_component("ranker", SentenceTransformersSimilarityRanker(model=RANKER))
for sender, receiver in (("embedder", "dense"), ("dense", "joiner"), ("keywords", "joiner"), ("joiner", "ranker")):
    pipeline.connect(sender, receiver)

for line in sys.stdin:
    text = json.loads(line)["text"]
    found = pipeline.run({"embedder": {"text": text}, "keywords": {"query": text}, "ranker": {"query": text}})
    best = found["ranker"]["documents"][0]
    print(json.dumps({"text": best.content, "score": best.score}), flush=True)
