"""The commands for the thesis's two licensed corpora, on invented files in their formats."""

import pytest

pytest.importorskip("torch", reason="the benchmarks read the recipes' settings, which need the train extra")

from benchmarks import ace, i2b2, stages
from tests.invented_corpora import write_ace, write_i2b2


def table(output, title):
    rows = output.partition(title)[2].split("\n\n")[1].splitlines()
    return [row.strip("| ").split(" | ") for row in rows]


def test_i2b2_gives_tables_4_6_and_4_7(tmp_path, capsys):
    training, test = write_i2b2(tmp_path / "train", 12), write_i2b2(tmp_path / "beth", 12)
    for path in tmp_path.glob("*/*/clinical-*"):
        if (path.parts[-3] == "train") == (path.name >= "clinical-09"):
            path.unlink()
    i2b2.main(training, [test])
    output = capsys.readouterr().out
    heading, *rates = table(output, "Table 4.6")
    assert heading == ["System", "beth, third", "beth, all"]
    assert [row[0] for row in rates] == ["word-based", *stages.STAGES, "+ encoder", "+ descriptions"]
    assert all(float(row[1]) > 60 for row in rates)
    assert all(float(row[-1]) > 60 for row in table(output, "Table 4.7")[1:])


def test_ace_gives_tables_7_4_and_7_5(tmp_path, capsys):
    ace.main([write_ace(tmp_path, 15)], seeds=1)
    output = capsys.readouterr().out
    f1 = {(features, system): float(row[-1]) for features, system, *row in table(output, "Table 7.4")[1:]}
    assert min(f1["+COMP", system] for system in ("SVM", "LLDA", "MedLDA, EM")) > 60
    kinds = {row[1] for row in table(output, "Table 7.5, +COMP")[1:]}
    assert kinds == {"ART", "GEN-AFF", "ORG-AFF", "PART-WHOLE", "PER-SOC", "PHYS", "NO-REL"}
