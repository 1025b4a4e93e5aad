import pytest

from core.models.registry import Models
from core.settings import Settings
from nlu.needs import NeedRecogniser


@pytest.fixture(scope="module")
def recognise(demo):
    return NeedRecogniser(demo.models)


@pytest.mark.parametrize(
    ("text", "language", "need"),
    [
        ("omg just let me speak to somebody", "en", "human"),
        ("can I talk to someone in HR", "en", "human"),
        ("my line manager keeps making comments about my body", "en", "urgent"),
        ("someone fainted in the queue", "en", "urgent"),
        ("is my bike ready yet", "en", "own_case"),
        ("what's the policy on bullying", "en", None),
        ("can someone else pick up my bike", "en", None),
        ("how long until a bike is usually ready", "en", None),
        ("это бесполезно, дайте менеджера", "ru", "human"),
        ("в раздевалке человек без сознания", "ru", "urgent"),
        ("где медпункт", "ru", None),
        ("ich möchte mit einem Mitarbeiter sprechen", "de", "human"),
        ("/person 123", "en", None),
    ],
)
def test_a_need_is_known_by_its_meaning(recognise, text, language, need):
    assert [name for name, chance in vars(recognise(text, language)).items() if chance >= 0.5] == [need] * bool(need)


def test_english_needs_only_the_english_model():
    models = Models(Settings(multilingual_embedder="/no/such/model"))
    assert NeedRecogniser(models)("get me your supervisor", "en").builtin == "human"
