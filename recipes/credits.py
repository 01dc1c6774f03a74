"""The terms of the training data, as a model's manifest records them."""

from collections.abc import Collection

LICENCE = "CC-BY-SA-4.0"

_CORPORA = {
    "gum": (
        "GUM 11.1 and OntoGUM, the training documents open to commercial use",
        "annotations CC BY 4.0; texts CC BY, CC BY-SA 3.0 or public domain",
    ),
    "litbank": ("LitBank, fold 0 train", "CC BY 4.0"),
    "tne": ("TNE dev and test", "MIT; texts CC BY 2.5"),
    "gap": ("GAP development", "Apache 2.0; texts CC BY-SA"),
    "winogrande": ("WinoGrande, size L", "CC BY"),
    "re-docred": ("Re-DocRED dev", "MIT; texts CC BY-SA"),
    "knowledgenet": ("KnowledgeNet folds 1 to 3", "CC BY-SA 4.0"),
    "labelled": ("Passages of Wikinews, Wikipedia and CORE train", "CC BY 2.5, CC BY-SA and CC BY 4.0"),
    "wikinews": ("Wikinews articles, unlabelled", "CC BY 2.5"),
    "wikipedia": ("Wikipedia articles, unlabelled", "CC BY-SA"),
    "lives": ("Wikipedia articles, unlabelled", "CC BY-SA"),
    "business": ("Wikipedia articles, unlabelled", "CC BY-SA"),
    "fiction": ("Ten Standard Ebooks editions, unlabelled", "public domain in the United States"),
    "non-fiction": ("MASC and the 9/11 Commission Report, unlabelled", "free for any use; public domain"),
    "fewrel": ("FewRel validation, with the Wiki80 and CFRL samples", "MIT; texts CC BY-SA"),
    "core": ("CORE train", "CC BY 4.0; texts CC BY-SA"),
    "tekgen": ("Text2KGBench's TekGen sentences, train", "CC BY-SA 4.0"),
    "propbank": ("PropBank and UDS It-Happened on the English Web Treebank, train", "labels CC BY-SA 4.0"),
    "qanom": ("QANom train", "MIT; texts CC BY 2.5 and CC BY-SA"),
    "qasrl": ("QA-SRL Gold Standard", "MIT; texts CC BY 2.5 and CC BY-SA"),
}
_ALWAYS = {
    "US Social Security Administration given names": "public domain",
    "Gendered Words": "CC BY 3.0 US; WordNet licence",
    "relatum's model-written texts, and its model labels for the corpora above": "MIT",
}


def training_data(sources: Collection[str]) -> dict[str, str]:
    """A source's first word names its corpus."""
    used = {source.split()[0] for source in sources}
    return dict(credit for corpus, credit in _CORPORA.items() if corpus in used) | _ALWAYS
