"""What the benchmark of chunks takes for a name, and how it makes a transcript."""

from benchmarks.chunks import Gold, with_labels, with_spelt_speakers
from relatum import Span
from relatum._core.corpus import ROOT, AnnotatedText, Syntax

TEXT = AnnotatedText(
    id="talk",
    words=("patriot", "Tom", "Paine", "wrote", "He", "did"),
    spaces=(" ", " ", " ", " ", " ", ""),
    sentences=(Span(0, 4), Span(4, 6)),
    chains=((Span(0, 3), Span(4, 5)),),
    speakers=((0, "AnaMcKay"), (4, "Bo")),
    syntax=Syntax(
        ("NN", "NNP", "NNP", "VBD", "PRP", "VBD"),
        (3, 0, 1, ROOT, 5, ROOT),
        ("nsubj", "appos", "flat", "root", "nsubj", "root"),
    ),
)


def test_a_name_after_a_description_counts():
    gold = Gold(TEXT)
    assert [gold.calls(0, name) for name in ("Tom Paine", "Paine", "Tom Bell")] == [True, True, False]
    assert gold.unnamed(Span(12, 30)) == {}
    assert gold.unnamed(Span(24, 30)) == {0: [{"tom"}, {"paine"}]}


def test_labels_go_back_into_the_text_and_are_not_judged():
    gold = Gold(with_labels(with_spelt_speakers(TEXT)))
    assert gold.text == "Ana McKay: patriot Tom Paine wrote\n\nBo: He did"
    assert [gold.text[slice(*each.span)] for each in gold.mentions] == ["patriot Tom Paine", "He"]
    assert (gold.holds(Span(0, 3)), gold.holds(gold.mentions[1].head)) == (False, True)
