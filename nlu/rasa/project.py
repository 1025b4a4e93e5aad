"""Finding and reading a project's files."""

from dataclasses import dataclass, field
from pathlib import Path

from core.files.yaml import Node, read_yaml
from nlu.rasa.domain import Domain
from nlu.rasa.flows import Flow, read_rules, read_stories
from nlu.rasa.training import TrainingData

RASA_INTENTS = ("restart", "session_start")  # each runs the action of its name
BUILT_IN_ACTIONS = {
    "action_restart",
    "action_session_start",
    "action_deactivate_loop",
    "action_default_fallback",
    "action_listen",
}


@dataclass
class Project:
    training: TrainingData = field(default_factory=TrainingData)
    domain: Domain = field(default_factory=Domain)
    flows: list[Flow] = field(default_factory=list)
    action_server: str = ""
    notices: list[str] = field(default_factory=list)

    @property
    def intents(self) -> set[str]:
        return {*self.domain.intents, *(example.intent for example in self.training.examples)}

    @property
    def entities(self) -> set[str]:
        annotated = (entity.entity for example in self.training.examples for entity in example.entities)
        mapped = (mapping.entity for slot in self.domain.slots.values() for mapping in slot.mappings)
        return {*self.domain.entities, *self.training.lookups, *self.training.regexes, *annotated, *mapped}


def read_project(folder: Path) -> Project:
    project = Project()

    def read(path: Path) -> Node:
        return read_yaml(path, path.relative_to(folder).as_posix(), project.notices)

    files = [read(path) for path in _files(folder, project.notices)]
    for file in files:
        file.notice_other_keys({"version", "nlu", "rules", "stories", *Domain.KEYS})
        project.training.read(file["nlu"])
        project.domain.read(file)
        project.flows += read_rules(file["rules"])
    project.flows += read_stories([story for file in files for story in file["stories"].items()])
    for file in files:
        _check_actions(file, project.domain)
        _check_forms(file, project)
    if (folder / "endpoints.yml").is_file():
        endpoints = read(folder / "endpoints.yml")
        endpoints.notice_other_keys({"action_endpoint"})
        endpoints["action_endpoint"].notice_other_keys({"url"})
        project.action_server = endpoints["action_endpoint"]["url"].text()
    for unused in ("config.yml", "credentials.yml"):
        if (folder / unused).is_file():
            project.notices.append(f"{unused}:1: this file is not used; Askwell has its own pipeline and channels")
    project.notices[:] = dict.fromkeys(project.notices)
    return project


def _files(folder: Path, notices: list[str]) -> list[Path]:
    found = []
    for path in [*folder.glob("domain.*"), *sorted(folder.glob("domain/**/*")), *sorted(folder.glob("data/**/*"))]:
        name = path.relative_to(folder)
        if not path.is_file() or any(part.startswith((".", "~$", "test_")) for part in name.parts):
            continue
        if path.suffix.lower() in (".yml", ".yaml"):
            found.append(path)
        elif path.suffix.lower() in (".md", ".json"):
            notices.append(f"{name.as_posix()}:1: only Rasa 3's YAML is supported, so this file is ignored")
    return found


def _check_forms(file: Node, project: Project) -> None:
    played = {move.name for flow in project.flows for move in flow.moves}
    for name, form in file["forms"].entries():
        if name not in played and name.removesuffix("_form") not in project.intents:
            form.notice(f"no rule or story starts `{name}`, and there is no intent `{name.removesuffix('_form')}`")


def _check_actions(file: Node, domain: Domain) -> None:
    retrieval = {name.partition("/")[0] for name in domain.responses}
    known = {*domain.actions, *domain.forms, *domain.responses, *retrieval, *BUILT_IN_ACTIONS}
    for flow in (*file["rules"].items(), *file["stories"].items()):
        for step in flow["steps"].items():
            if step.has("action") and step["action"].text() not in known:
                step.notice(f"`{step['action'].text()}` is not in the domain or not supported, and does nothing")
