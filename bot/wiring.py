"""Putting a bot together from its folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from bot.dialogue.arbiter import Arbiter
from bot.dialogue.assistant import Assistant, Skill
from bot.dialogue.commands import Commands
from bot.dialogue.comparisons import ComparisonAnswerer
from bot.dialogue.corrected import CorrectionAnswerer, Relabelling
from bot.dialogue.finder import Finder
from bot.dialogue.handoffs import Handoffs
from bot.dialogue.intake import Intake
from bot.dialogue.last_answer import AboutLastAnswer
from bot.dialogue.photos import Photos
from bot.dialogue.profiles import Profiles
from bot.dialogue.questions import Questions
from bot.dialogue.router import Router
from bot.dialogue.script.actions import ActionServer
from bot.dialogue.script.director import Director
from bot.dialogue.sent_files import SentFiles
from bot.dialogue.small_talk import SmallTalk
from bot.dialogue.solving import Solving
from bot.dialogue.speech import Speech
from bot.dialogue.summaries import Summaries
from bot.dialogue.two_parts import TwoPartAnswerer
from bot.folder import BotFolder
from bot.review.corrections import Corrections
from bot.review.desk import Desk
from bot.store.database import Database
from core.answers import Answerer
from core.background import repeating
from core.models.registry import Models
from core.scope import PUBLIC
from core.settings import Settings
from generation.catalogue import load_catalogue
from generation.composer import Composer
from generation.llm import Llm
from generation.support import Checker
from graph.answerer import GraphAnswerer
from graph.graph import Graphs, check_exclusions
from graph.outside import OutsideAnswerer
from graph.teaching import read_teaching
from nlu.parser import LocalParser
from nlu.rasa.project import Project, read_project
from nlu.rasa.server import RasaServer
from retrieval.documents import DocumentAnswerer
from retrieval.embedding import Progress, quietly
from retrieval.faq import FaqAnswerer
from retrieval.indexer import Changes
from retrieval.knowledge import Knowledge
from retrieval.names import own_names
from retrieval.sent import SentDocumentAnswerer
from solver.answerer import Solver
from vqa.answerer import PhotoAnswerer


@dataclass(frozen=True)
class Bot:
    folder: BotFolder
    settings: Settings
    models: Models
    knowledge: Knowledge
    graphs: Graphs
    changes: Changes
    project: Project
    parser: LocalParser
    database: Database
    corrections: Corrections
    corrected: CorrectionAnswerer
    relabelling: Relabelling
    desk: Desk
    assistant: Assistant

    @contextmanager
    def watched(self) -> Iterator[None]:
        """Follow changes to the knowledge and the corrections."""
        with self.knowledge.watched(), repeating("Reading corrections", 1, self.corrections.update):
            yield

    def load_models(self) -> None:
        """Ahead of the first question, for commands that keep running."""
        for embedder in [*(self.knowledge.embedders() if self.knowledge.search.files else []), *self.parser.embedders]:
            embedder.load()
        if graph := self.graphs.seen_with(PUBLIC):
            graph.names.prepare()
        if any(file.language == "en" and file.passages + file.pairs for file in self.knowledge.search.files.values()):
            self.models.reranker.load()
            self.models.reader.load()
            for model in (self.models.writer, self.models.judge) if self.settings.generate else ():
                model.fetch()


def build_bot(
    folder: BotFolder,
    settings: Settings,
    progress: Progress = quietly,
    log_to: Path | None = None,
    *,
    is_patient: bool = True,
) -> Bot:
    """Index what changed, train what changed, and wire the parts. `log_to` keeps turns out of the bot's database."""
    state, models, project = folder.state(), Models(settings), read_project(folder.path)
    own_database = Database(folder.database(settings))
    database = Database(log_to) if log_to else own_database
    knowledge = Knowledge(folder.knowledge, settings.restricted, state, models)
    changes = knowledge.update(progress, is_patient=is_patient)
    corrections = Corrections(own_database, knowledge, state / "corrections", models)
    parser = LocalParser(project, models, state, RasaServer(settings.rasa_server) if settings.rasa_server else None)

    files, teaching = SentFiles(database, models), read_teaching(folder.path)
    check_exclusions(teaching, knowledge.table_files(), knowledge.index.sheets)
    say = load_catalogue(folder.path).in_(settings.language or knowledge.main_language())
    composer = Composer(models.writer, Checker(models.judge), Llm(settings), enabled=settings.generate)
    graphs = Graphs(knowledge.table_files, knowledge.index.sheets, teaching, models)
    corrected = CorrectionAnswerer(corrections, knowledge, models.reranker)
    tables = GraphAnswerer(graphs, say.in_)
    answerers: list[Answerer] = [
        SentDocumentAnswerer(files.library, models),
        corrected,
        FaqAnswerer(knowledge, models.reranker),
        OutsideAnswerer(teaching.outside),
        tables,
        ComparisonAnswerer(composer),
        DocumentAnswerer(knowledge, models.reader, models.reranker),
        TwoPartAnswerer(),
    ]
    finder = Finder(Router(answerers, settings.min_confidence), knowledge, corrections, files, tables)
    questions = Questions(finder, composer, settings.contact)
    small_talk = SmallTalk(settings, knowledge.index.questions)
    about_last_answer = AboutLastAnswer(questions, finder)
    action_url = settings.action_server or project.action_server
    if project.domain.custom_actions and not action_url:
        project.notices.append("The domain has custom actions, but no action server is set, so they will fail.")
    director = Director(
        project,
        ActionServer(action_url),
        questions,
        Arbiter(finder),
        lambda turn: small_talk(turn) or about_last_answer(turn),
    )
    solving, summaries = Solving(Solver(), finder), Summaries(database, finder, questions, composer)
    desk = Desk(settings, say)
    handoffs, relabelling = Handoffs(desk), Relabelling(corrections, finder.analysed, set(project.intents))
    skills: list[Skill] = [
        Commands(database),
        relabelling,
        handoffs,
        Photos(PhotoAnswerer(files.photo, models.reader), files, questions, finder, director.resume, composer.llm),
        lambda turn: (reply := solving(turn) or summaries(turn)) and director.resume(turn, reply),
        director,
        small_talk,
        about_last_answer,
        Profiles(questions),
        questions,
    ]
    listed = " ".join(value for values in project.training.lookups.values() for value in values)
    intake = Intake(
        files, models.recogniser, lambda: own_names(knowledge.index, f"{settings.name} {listed}"), director.resume
    )
    assistant = Assistant(database, parser, intake, skills, handoffs, Speech(models.speakers), say, models.budget)
    return Bot(
        folder,
        settings,
        models,
        knowledge,
        graphs,
        changes,
        project,
        parser,
        database,
        corrections,
        corrected,
        relabelling,
        desk,
        assistant,
    )
