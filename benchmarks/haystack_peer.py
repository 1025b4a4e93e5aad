"""BM25 and deepset/roberta-base-squad2 in Haystack, over a folder's paragraphs. Run by documents.py."""

import json
import sys
from pathlib import Path

from haystack import Document, Pipeline
from haystack.components.retrievers.in_memory import InMemoryBM25Retriever
from haystack.document_stores.in_memory import InMemoryDocumentStore
from haystack_integrations.components.readers.transformers import TransformersExtractiveReader

store = InMemoryDocumentStore()
paragraphs = {
    paragraph.strip()
    for path in Path(sys.argv[1]).glob("*.md")
    for paragraph in path.read_text(encoding="utf-8").split("\n\n")
    if paragraph.strip() and not paragraph.startswith("#")
}
store.write_documents([Document(content=paragraph) for paragraph in sorted(paragraphs)])
pipeline = Pipeline()
pipeline.add_component("retriever", InMemoryBM25Retriever(store))
pipeline.add_component("reader", TransformersExtractiveReader(model="deepset/roberta-base-squad2"))
pipeline.connect("retriever.documents", "reader.documents")

for line in sys.stdin:
    request = json.loads(line)
    query = {"query": request["text"]}
    result = pipeline.run({"retriever": query | {"top_k": request["passages"]}, "reader": query | {"top_k": 1}})
    best = next((answer for answer in result["reader"]["answers"] if answer.data), None)
    print(json.dumps({"answer": best.data if best else "", "score": best.score if best else 0}), flush=True)
