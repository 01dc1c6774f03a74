"""The components for LangChain and LlamaIndex, in the real packages. No model of theirs is called."""

import asyncio
import pickle
import socket
import sys
from types import SimpleNamespace

import pytest

from relatum import RelatumError
from tests.fact_documents import deals, named, stated

for _module in ("langchain_text_splitters", "llama_index.core"):
    pytest.importorskip(_module, reason="needs the langchain and llama-index extras")

import langchain_core.documents as lc
import llama_index.core as li
from langchain_core.embeddings import DeterministicFakeEmbedding
from langchain_core.vectorstores import InMemoryVectorStore
from llama_index.core.graph_stores import SimplePropertyGraphStore
from llama_index.core.ingestion import IngestionPipeline
from llama_index.core.llms import MockLLM

from relatum.langchain import RelatumGraphTransformer, RelatumTextSplitter
from relatum.llama_index import RelatumNodeParser, RelatumPathExtractor

TEXT = "Liz Moor is here. She works at Xyz. Liz Moor works at Xyz."
CHUNKS = ["Liz Moor is here.", "Liz Moor works at Xyz.", "Liz Moor works at Xyz."]
ANY_NAME = {"min_confidence": 0}


@pytest.fixture(autouse=True)
def no_connections(monkeypatch):
    monkeypatch.setattr(socket.socket, "connect", lambda *_: pytest.fail("something called out"))


@pytest.fixture
def texts(monkeypatch):
    """Texts whose results are built by hand."""
    source = "{0:Orbell} sued {1:the supplier} in 2018. {0:Orbell} sued {1:it} in 2021."
    suits = named(source, types={0: "organization", 1: "organization"})
    for year in ("2018", "2021"):
        suits = stated(suits, 0, "sued", 1, time=year)
    results = {document.text: document for document in (deals(), suits, named("Nothing."))}
    nlp = SimpleNamespace(pipe=lambda texts: map(results.get, texts))
    monkeypatch.setattr("relatum._integrations.frameworks.pipeline", lambda options: nlp)
    return list(results)


def test_the_splitter_fills_a_vector_store():
    splitter = RelatumTextSplitter(5, options=ANY_NAME)
    assert splitter.split_text(TEXT) == CHUNKS
    parts = splitter.transform_documents([lc.Document(TEXT, metadata={"source": "a.txt"}), lc.Document("")])
    assert [part.page_content for part in parts] == CHUNKS
    expected = {"source": "a.txt", "start_index": 18, "end_index": 35, "entities": "Liz Moor | Xyz"}
    assert parts[1].metadata == expected
    store = InMemoryVectorStore.from_documents(parts, DeterministicFakeEmbedding(size=8))
    assert store.similarity_search(CHUNKS[0], k=1)[0].metadata["start_index"] == 0


def test_another_language_is_split_as_it_is():
    german = "Die Firma baut seit vielen Jahren Pumpen, und sie verkauft diese in der ganzen Welt. " * 10
    parts = RelatumTextSplitter(40, options=ANY_NAME).split_text(german)
    assert (len(parts), " ".join(parts)) == (4, german.strip())


def test_the_transformer_gives_each_document_its_facts(texts):
    documents = list(map(lc.Document, texts))
    transformer = RelatumGraphTransformer(filters={"status": "all"})
    first, second, third = graphs = transformer.convert_to_graph_documents(documents)
    assert [each.source for each in graphs] == documents
    edges = {(each.source.id, each.type, each.target.id): each.properties for each in first.relationships}
    assert set(edges) == {
        ("Orbell", "ACQUIRED", "Talmer"),
        ("Mara Quell", "FORMER_LEADS", "Orbell"),
        ("Orbell", "POSSIBLE_ACQUIRED", "Norvik"),
        ("Norvik", "DENIED_SUED", "Orbell"),
    }
    assert edges["Orbell", "ACQUIRED", "Talmer"] == {
        "predicate": "acquired",
        "status": "asserted",
        "confidence": 0.94,
        "time": "2019",
        "amount": "4000000 USD",
        "qualifiers": ["time: 2019", "amount: 4000000 USD", "from: Norvik"],
        "evidence": ["Norvik sold Talmer to Orbell in 2019 for $4m."],
    }
    assert edges["Orbell", "POSSIBLE_ACQUIRED", "Norvik"]["according_to"] == "Ivo Marsh"
    (quell,) = (node for node in first.nodes if node.id == "Mara Quell")
    assert (quell.type, quell.properties["facts"]) == ("Person", ["Mara Quell resign (time: May)"])

    (suits,) = second.relationships
    assert (suits.source.id, suits.properties["time"]) == ("Orbell", "2018 | 2021")
    assert suits.target.id.startswith("the supplier ("), "or a store would join every supplier"
    assert (third.nodes, third.relationships) == ([], [])
    assert asyncio.run(transformer.aconvert_to_graph_documents(documents)) == graphs


def test_the_node_parser_runs_in_an_ingestion_pipeline():
    parser = RelatumNodeParser(max_words=5, options=ANY_NAME)
    document = li.Document(text=TEXT, metadata={"source": "a.txt"})
    nodes = IngestionPipeline(transformations=[pickle.loads(pickle.dumps(parser))]).run(documents=[document])
    assert [node.text for node in nodes] == CHUNKS
    assert [(node.start_char_idx, node.end_char_idx) for node in nodes] == [(0, 17), (18, 35), (36, 58)]
    assert nodes[1].metadata == {"source": "a.txt", "entities": "Liz Moor | Xyz"}
    assert (nodes[1].ref_doc_id, nodes[1].prev_node.node_id) == (document.id_, nodes[0].node_id)
    assert document.excluded_embed_metadata_keys == []


def test_the_extractor_fills_a_property_graph_index(texts, tmp_path):
    nodes = [li.schema.TextNode(text=text) for text in texts]
    extractors = [RelatumPathExtractor()]
    index = li.PropertyGraphIndex(nodes, llm=MockLLM(), kg_extractors=extractors, embed_kg_nodes=False)
    index.property_graph_store.persist(str(tmp_path / "graph.json"))
    store = SimplePropertyGraphStore.from_persist_path(str(tmp_path / "graph.json"))
    found = {edge.label: (edge, other) for _, edge, other in store.get_triplets(entity_names=["Orbell"])}
    assert set(found) == {"ACQUIRED", "FORMER_LEADS", "SUED"}
    edge, talmer = found["ACQUIRED"]
    assert (talmer.name, talmer.label) == ("Talmer", "Organization")
    assert edge.properties["triplet_source_id"] == nodes[0].node_id


@pytest.mark.parametrize(
    ("module", "library", "extra"),
    [("langchain", "langchain_core", "langchain"), ("llama_index", "llama_index", "llama-index")],
)
def test_a_missing_extra_is_named(monkeypatch, module, library, extra):
    monkeypatch.setitem(sys.modules, library, None)
    monkeypatch.delitem(sys.modules, f"relatum.{module}")
    with pytest.raises(RelatumError, match=rf"\.\[{extra}\]"):
        __import__(f"relatum.{module}")
