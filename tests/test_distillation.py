import numpy as np
import pytest

torch = pytest.importorskip("torch")

from relatum._coref.mixture import Mixture
from relatum._training.adapt.fact_labels import with_facts
from relatum._training.batch import TrainingBatch
from relatum._training.distillation import Answers, Distillation, Imitation, Side
from relatum._training.examples import Example
from relatum._training.lessons import Lesson, prepare_lessons
from relatum._training.loop import Checkpoint, Schedule, Teaching, train_network
from relatum._training.network import TrainableHeads
from tests.tiny_facts import EXAMPLE, LABELS, OTHER_TEXTS, analysed, tiny_network

UNLABELLED = Example(words=EXAMPLE.words, sentences=EXAMPLE.sentences, sentences_labelled=False)
SCHEDULE = Schedule(90, encoder_rate=3e-3, head_rate=3e-3, warm_up_steps=5, head_dropout=0, masked_share=0)


@pytest.fixture(scope="module")
def teacher(tmp_path_factory):
    network, path = tiny_network(), tmp_path_factory.mktemp("teacher") / "a.pt"
    train_network(network, lambda _: [EXAMPLE, *OTHER_TEXTS], SCHEDULE, Checkpoint(path, every=1000))
    return network


def test_the_divergences_are_those_of_a_reference():
    torch.manual_seed(0)
    answers = Answers(*torch.randn(2, 5, 4))
    kinds = torch.distributions
    expected = [
        kinds.kl_divergence(kind(logits=answers.teacher), kind(logits=answers.student)).sum()
        for kind in (kinds.Categorical, kinds.Bernoulli)
    ]
    torch.testing.assert_close(answers.categorical() * 5, expected[0])
    torch.testing.assert_close(answers.binary() * (1 + answers.teacher.sigmoid().sum()), expected[1])


def test_a_teacher_has_nothing_to_teach_itself(teacher):
    random = np.random.default_rng(0)
    examples = [UNLABELLED, *OTHER_TEXTS]
    batch = TrainingBatch.of(examples, teacher.splitter, teacher.lexemes, teacher.windowing, 0, 0, random)
    side = Side(TrainableHeads(teacher.head_weights(), 0), teacher.encoder(batch.windows))
    losses = dict(Distillation(side, side, LABELS, batch, random).losses())
    del losses["coarse"]  # it is taught the teacher's entities, not its scores
    assert {"mention", "link", "relation", "predicate", "trigger", "role"} <= losses.keys()
    assert all(abs(loss) < 1e-5 for loss in losses.values())


def test_imitation_leaves_unexplained_only_what_no_linear_map_gives():
    torch.manual_seed(0)
    student = torch.randn(4000, 6)
    signal, noise = student @ torch.linalg.qr(torch.randn(6, 6)).Q[:, :4], torch.randn(4000, 4)
    for teacher, unexplained in ((3 * signal + 5, 0), (signal + noise, 0.5)):
        assert Imitation.fit(student, teacher).loss(student, teacher) == pytest.approx(unexplained, abs=0.02)


def test_a_lesson_is_read_by_the_teacher_only_once(teacher, tmp_path):
    def draw(random):
        drawn.append(random)
        return [UNLABELLED]

    drawn = []
    prepare_lessons(teacher, draw, 2, tmp_path)
    stored = Lesson.read(prepare_lessons(teacher, draw, 3, tmp_path)[0])
    assert len(drawn) == 3
    assert stored.passages == [UNLABELLED]
    torch.testing.assert_close(
        stored.encoding, Lesson.by(teacher, [UNLABELLED]).encoding, atol=5e-3, rtol=1e-3
    )


def test_a_student_learns_every_layer_from_unlabelled_text(teacher, tmp_path):
    student = tiny_network(seed=1)
    lessons = [prepare_lessons(teacher, lambda _: [UNLABELLED], 2, tmp_path / "lessons")] * SCHEDULE.steps
    teaching = Teaching.of(student, teacher, lessons, SCHEDULE.loss_weights)
    train_network(
        student, lambda _: OTHER_TEXTS, SCHEDULE, Checkpoint(tmp_path / "a.pt", every=1000), teaching
    )
    learnt, taught = analysed(student), analysed(teacher)
    assert learnt.parse.governors.tolist() == list(EXAMPLE.syntax.governors)
    assert Mixture.of_encoder(learnt).best_antecedents().tolist() == [0, 1, 0, 3]
    assert with_facts(UNLABELLED, learnt) == with_facts(UNLABELLED, taught)


def test_joined_lessons_are_the_lesson_on_all_their_passages(teacher):
    passages = [UNLABELLED, *OTHER_TEXTS]
    joined = Lesson.joined(Lesson.by(teacher, [each]) for each in passages)
    assert joined.passages == passages
    torch.testing.assert_close(joined.encoding, Lesson.by(teacher, passages).encoding, atol=0.05, rtol=0.05)
