"""Putting a bot together from its folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from bot.folder import BotFolder
from bot.rasa.actions import ActionServer
from bot.review.corrections import Corrections
from bot.review.operator_chat import OperatorChat
from bot.skills.arbiter import Arbiter
from bot.skills.commands import Commands
from bot.skills.comparisons import ComparisonAnswerer
from bot.skills.corrected import CorrectionAnswerer, Relabelling
from bot.skills.finder import Finder
from bot.skills.handoffs import Handoffs
from bot.skills.last_answer import AboutLastAnswer
from bot.skills.photos import Photos
from bot.skills.profiles import Profiles
from bot.skills.questions import Questions
from bot.skills.router import Router
from bot.skills.script import ScriptSkill
from bot.skills.small_talk import SmallTalk
from bot.skills.solving import Solving
from bot.skills.summaries import Summaries
from bot.skills.two_parts import TwoPartAnswerer
from bot.store.database import Database
from bot.turn.assistant import Assistant, Skill
from bot.turn.intake import Intake
from bot.turn.sent_files import SentFiles
from bot.turn.speech import Speech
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
    operator_chat: OperatorChat
    assistant: Assistant

    @contextmanager
    def watched(self) -> Iterator[None]:
        """Follow changes to the knowledge and the corrections."""
        with self.knowledge.watched(), repeating("Interpretation corrections", 1, self.corrections.update):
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
    knowledge = Knowledge(folder.knowledge, settings, state, models)
    changes = knowledge.update(progress, is_patient=is_patient)
    corrections = Corrections(own_database, knowledge, state / "corrections", models)
    parser = LocalParser(project, models, state, RasaServer(settings.rasa_server) if settings.rasa_server else None)

    files, teaching = SentFiles(database, models), read_teaching(folder.path)
    check_exclusions(teaching, knowledge.table_files(), knowledge.index.sheets.of)
    say = load_catalogue(folder.path).in_(settings.language or knowledge.main_language())
    composer = Composer(models.writer, Checker(models.judge), Llm(settings), enabled=settings.generate)
    graphs = Graphs(knowledge.table_files, knowledge.index.sheets.of, teaching, models)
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
    script = ScriptSkill(
        project,
        ActionServer(action_url),
        questions,
        Arbiter(finder),
        lambda turn: small_talk(turn) or about_last_answer(turn),
    )
    solving, summaries = Solving(Solver(), finder), Summaries(database, finder, questions, composer)
    operator_chat = OperatorChat(settings, say)
    handoffs, relabelling = Handoffs(operator_chat), Relabelling(corrections, finder.analysed, set(project.intents))
    skills: list[Skill] = [
        Commands(database),
        relabelling,
        handoffs,
        Photos(PhotoAnswerer(files.photo, models.reader), files, questions, finder, script.resume, composer.llm),
        lambda turn: (reply := solving(turn) or summaries(turn)) and script.resume(turn, reply),
        script,
        small_talk,
        about_last_answer,
        Profiles(questions),
        questions,
    ]
    listed = " ".join(value for values in project.training.lookups.values() for value in values)
    intake = Intake(
        files, models.recogniser, lambda: own_names(knowledge.index, f"{settings.name} {listed}"), script.resume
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
        operator_chat,
        assistant,
    )
