import numpy as np

from recipes.plain_passages import Passages

STORY = "\n".join(f"Chapter {n} was long. Nobody read it to the end! Did Ana mind?" for n in range(300))


def test_passages_are_whole_sentences_of_many_lengths():
    passages, random = Passages([STORY, "* * *", "Yes."]), np.random.default_rng(0)
    drawn = [passages.draw(random) for _ in range(60)]
    for passage in drawn:
        sentences = [passage.words[slice(*span)] for span in passage.sentences]
        assert sum(sentences, ()) == passage.words
        assert {words[0] for words in sentences} <= {"Chapter", "Nobody", "Did", "Yes"}
        assert {words[-1] for words in sentences} <= {".", "!", "?"}
    lengths = sorted(len(passage.words) for passage in drawn)
    assert lengths[10] < 60 < 400 < lengths[-3]
