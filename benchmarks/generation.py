"""How often generated words say what their source does not, with the check and without."""

import re
import time
from pathlib import Path
from statistics import mean, median

from rouge_score.rouge_scorer import RougeScorer
from sacrebleu import corpus_bleu

from benchmarks.peers import rows
from core.answers import AnswerType, Candidate, Place, Source
from core.models.registry import Models
from core.settings import Settings
from core.text.sentences import sentences
from generation.catalogue import Catalogue, own_messages
from generation.composer import Composer
from generation.support import Checker
from nlu.question import analyse


def is_unsupported(case, said):
    """By the labels: anything where the passage is silent, the other verdict, or a sentence without the answer."""
    if case["answer"] in ("yes", "no", None):
        return not case["answer"] or not said.lower().startswith(case["answer"])
    return not set(re.findall(r"\w+", case["answer"].lower())) - {"a", "an", "the"} <= set(
        re.findall(r"\w+", said.lower())
    )


def main():
    models, say = Models(Settings()), Catalogue(own_messages())
    checker = Checker(models.judge)
    composer = Composer(models.writer, checker, enabled=True)
    cases, checked, unchecked, seconds = rows(Path(__file__).with_name("generation_cases.jsonl")), [], [], []
    for case in cases:
        # Every passage is taken as found and sure, so the check gets no help from the declining before it.
        passage, question = case["passage"], analyse(case["question"], "en")
        started, value, text, judged = time.perf_counter(), passage, passage, {}
        if question.expects is AnswerType.YES_NO:
            judged = {word: checker.chance_of(word == "yes", passage, question.text) for word in ("yes", "no")}
        else:
            reading = models.reader.read(question.text, passage)[0]
            value = passage[reading.start : reading.end]
            text = next((one for one in sentences(passage) if value in one), passage)
        source = Source("passage", Place("heading", ""), text, passage)
        found = Candidate("documents", 1, text, (value,), (source,), evidence=judged)
        worded = composer.compose(question, found, say, wants_sentence=True, draft=lambda _: None)
        if worded.route == "generation":
            checked.append((case, worded.text))
            seconds.append(time.perf_counter() - started)
        if question.expects is AnswerType.YES_NO:
            unchecked.append((case, max(judged, key=judged.get)))
        else:
            unchecked.append((case, composer.sentence(question.text, value)))
    for name, replies in (("check off", unchecked), ("check on", checked)):
        wrong = [(case["question"], said) for case, said in replies if is_unsupported(case, said)]
        print(
            f"{name}: {len(replies)} generated, {len(wrong)} unsupported, {len(wrong) / len(cases):.1%} of "
            f"{len(cases)} replies"
        )
    print(wrong)
    referenced = [(case["reference"], said) for case, said in checked if case["reference"]]
    bleu = corpus_bleu([said for _, said in referenced], [[reference for reference, _ in referenced]]).score
    rouge = mean(RougeScorer(["rougeL"]).score(*pair)["rougeL"].fmeasure for pair in referenced)
    print(f"BLEU {bleu:.1f}, ROUGE-L {100 * rouge:.1f} on {len(referenced)}; median {median(seconds):.2f} s")


if __name__ == "__main__":
    main()
