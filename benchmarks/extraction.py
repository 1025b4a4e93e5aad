"""Precision, recall and F1 of names, relations and fields."""

import argparse
import re
from difflib import SequenceMatcher
from pathlib import Path

from benchmarks.peers import rows
from bot.cli.extract import labelled
from core.models.registry import Models
from core.settings import Settings
from core.text.words import words
from graph.extraction.fields import find_value
from graph.extraction.relations import direction, links
from graph.extraction.template import FieldSpec

KINDS = {"person": "person", "location": "place", "corporation": "organisation", "group": "organisation",
         "Person": "person", "Org": "organisation", "Location": "place", "LocOrg": "place",
         "product": "name", "creative-work": "name"}  # fmt: skip
# A template such as an operator would write: model-written, from the relations' names alone.
WORDINGS = {
    "Cause-Effect": (
        "x causes y|x results in y|x leads to y|x triggers y|x generates y|y results from x|y due to x|y from x"
    ),
    "Component-Whole": "x is part of y|y has x|y includes x|y comprises x|y consists of x",
    "Content-Container": "x is inside y|x stored in y|x was in y|y contains x|y full of x|y with x|x hidden in y",
    "Entity-Destination": "x into y|x sent to y|x moved to y|x delivered to y|x put in y|x placed in y|x added to y",
    "Entity-Origin": "x comes from y|x derived from y|x made from y|x originates from y|x left y|x out of y",
    "Instrument-Agency": "y uses x|y wields x|y applies x|y works with x",
    "Member-Collection": "x is a member of y|x joined y|x belongs to y|y of x",
    "Message-Topic": (
        "x is about y|x describes y|x discusses y|x explains y|x deals with y|x reports y|y is the subject of x"
    ),
    "Product-Producer": "y makes x|y produces x|y builds x|y creates x|y writes x|y develops x|x by y",
}
FIELD_TYPES = {"company": "organisation", "date": "date", "address": "text", "total": "money"}


def show(name, right, found, wanted):
    print(f"{name}: precision {right / found:.1%}, recall {right / wanted:.1%}, F1 {2 * right / (found + wanted):.1%}")


def names(folder, models):
    found, wanted = set(), set()
    for case in rows(folder / "cases.jsonl"):
        found |= {(case["id"], one.kind, one.start, one.end) for one in models.tagger.names(case["text"])}
        wanted |= {(case["id"], KINDS.get(one["entity"]), one["start"], one["end"]) for one in case["entities"]}
    show(folder.name, len(found & wanted), len(found), len(wanted))


def relations(folder):
    known = {name: links(re.sub(r"\b([xy])\b", r"$\1", listed).split("|")) for name, listed in WORDINGS.items()}
    pairs = []
    for case in rows(folder / "cases.jsonl"):
        between = words(case["text"][case["entities"][0]["end"] : case["entities"][1]["start"]])
        matches = [(*match, name) for name in known if (match := direction(between, known[name]))]
        best = max(matches, key=lambda match: match[0], default=None)
        pairs.append((best and f"{best[2]}({'e1,e2' if best[1] else 'e2,e1'})", case["relation"]))
    show(
        folder.name,
        sum(got == gold for got, gold in pairs),
        sum(bool(got) for got, _ in pairs),
        sum(gold != "Other" for _, gold in pairs),
    )


def fields(folder, models):
    pairs = []
    for case in rows(folder / "cases.jsonl"):
        receipt, name = case["id"].split("-")
        text = (folder / "text" / f"{receipt}.txt").read_text(encoding="utf-8")
        value = find_value(FieldSpec(name, FIELD_TYPES[name], case["question"]), text, models, labelled)
        pairs.append([re.sub(r"\W|^RM", "", one).lower() for one in (value.text if value else "", case["answers"][0])])
    right = sum(
        got == gold if len(gold) <= 10 else SequenceMatcher(None, got, gold).ratio() >= 0.9 for got, gold in pairs
    )
    show(folder.name, right, sum(bool(got) for got, _ in pairs), len(pairs))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    data, loaded = parser.parse_args().data, Models(Settings())
    names(data / "wnut17", loaded)
    names(data / "factrueval", loaded)
    relations(data / "semeval-relations")
    fields(data / "sroie", loaded)
