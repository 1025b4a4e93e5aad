"""Putting a bot together from its folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from bot.folder import BotFolder
from bot.llm.adviser import Adviser
from bot.llm.photos import PhotoHelp
from bot.llm.slots import read_slots
from bot.rasa.actions import ActionServer
from bot.review.corrections import Corrections
from bot.review.operator_chat import OperatorChat
from bot.rows import row_passages
from bot.skills.answerers import Answerers
from bot.skills.commands import Commands
from bot.skills.comparisons import ComparisonAnswerer
from bot.skills.corrected import CorrectedIntents, CorrectionAnswerer
from bot.skills.handoffs import Handoffs
from bot.skills.last_answer import AboutLastAnswer
from bot.skills.open_form import OpenForm
from bot.skills.photos import Photos
from bot.skills.profiles import Profiles
from bot.skills.questions import Questions
from bot.skills.replies import Replies
from bot.skills.requests import Requests
from bot.skills.script import ScriptSkill
from bot.skills.small_talk import SmallTalk
from bot.skills.solving import Solving
from bot.skills.summaries import Summaries
from bot.skills.table_questions import TableQuestions
from bot.store.database import Database
from bot.store.llm_usage import DailyUsage
from bot.turn.assistant import Assistant, Skill
from bot.turn.intake import Intake
from bot.turn.sent_files import SentFiles
from bot.turn.speech import Speech
from bot.turn.understanding import Understanding
from core.answers import Answerer
from core.background import repeating
from core.models.registry import Models
from core.scope import PUBLIC
from core.settings import Settings
from generation.catalogue import load_catalogue
from generation.composer import Composer
from generation.llm.endpoint import Endpoint
from generation.llm.trial import Trial
from generation.support import Checker
from graph.answerer import GraphAnswerer
from graph.graph import Graphs, check_exclusions
from graph.outside import OutsideAnswerer
from graph.teaching import read_teaching
from nlu.needs import NeedRecogniser
from nlu.parser import LocalParser
from nlu.rasa.project import Project, read_project
from nlu.rasa.server import RasaServer
from retrieval.answerer import PassageAnswerer
from retrieval.embedding import Progress, quietly
from retrieval.indexer import Changes, Rows
from retrieval.knowledge import Knowledge
from retrieval.names import own_names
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
    corrected_intents: CorrectedIntents
    operator_chat: OperatorChat
    assistant: Assistant
    trial: Trial | None  # of the larger model, where one is set

    @contextmanager
    def watched(self) -> Iterator[None]:
        """Follow changes to the knowledge and the corrections."""
        with (
            self.knowledge.watched(),
            self.graphs.watched(),
            repeating("Reading corrections", 1, self.corrections.update),
        ):
            yield

    def load_models(self) -> None:
        """Ahead of the first question, for commands that keep running."""
        if self.trial:
            self.trial.start()
        for embedder in [*(self.knowledge.embedders() if self.knowledge.search.files else []), *self.parser.embedders]:
            embedder.load()
        if graph := self.graphs.seen_with(PUBLIC):
            graph.prepare()
        languages = {file.language for file in self.knowledge.search.files.values() if file.passages + file.pairs}
        english = [self.models.reranker, self.models.reader, self.models.judge] if "en" in languages else []
        for model in filter(None, [*english, self.models.multilingual_reranker if languages - {"en"} else None]):
            model.load()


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
    teaching = read_teaching(folder.path)
    rows = Rows(partial(row_passages, teaching.excluded), "".join(sorted(teaching.excluded)))
    knowledge = Knowledge(folder.knowledge, settings, state, models, rows)
    changes = knowledge.update(progress, is_patient=is_patient)
    corrections = Corrections(own_database, knowledge, state, models)
    parser = LocalParser(project, models, state, RasaServer(settings.rasa_server) if settings.rasa_server else None)

    files = SentFiles(database, models)
    check_exclusions(teaching, knowledge.table_files(), knowledge.index.sheets.of)
    say = load_catalogue(folder.path).in_(settings.language or knowledge.main_language())
    composer = Composer(models.writer, Checker(models.judge), enabled=settings.generate)
    graphs = Graphs(knowledge.table_files, knowledge.index.sheets.of, teaching, models, state / "tables")
    corrected, least = CorrectionAnswerer(corrections), settings.min_confidence
    trial = Trial(Endpoint(settings, DailyUsage(database)), say.language, state) if settings.llm_url else None
    built_in = (
        TableQuestions(GraphAnswerer(graphs, say.in_), models, least),
        ComparisonAnswerer(composer),
        PassageAnswerer(knowledge, files.library, models, least),
    )
    sources: list[Answerer] = [corrected, OutsideAnswerer(teaching.outside)]
    sources += [Adviser(*built_in, trial, settings.llm_passages, least)] if trial else built_in
    answerers, replies = Answerers(sources, knowledge, files, graphs, least), Replies(settings.contact)
    action_url = settings.action_server or project.action_server
    if project.domain.custom_actions and not action_url:
        project.notices.append("The domain has custom actions, but no action server is set, so they will fail.")
    form = OpenForm(project, partial(read_slots, trial) if trial else None)
    requests = Requests(knowledge, least)
    script = ScriptSkill(project, ActionServer(action_url), requests, replies, form)
    operator_chat = OperatorChat(settings, say)
    handoffs, questions = Handoffs(operator_chat, settings.contact), Questions(answerers, composer, replies)
    photo_help = PhotoHelp(trial, models.multilingual, may_see=settings.llm_photos) if trial else None
    skills: list[Skill] = [
        Commands(database),
        handoffs,
        Photos(PhotoAnswerer(files.photo, models.reader), files, answerers, replies, photo_help),
        Solving(Solver(say.in_), answerers),
        Summaries(database, answerers, replies, composer),
        script,
        SmallTalk(settings, knowledge.index.questions),
        AboutLastAnswer(answerers, replies),
        Profiles(questions, least),
        questions,
    ]
    listed = " ".join(value for values in project.training.lookups.values() for value in values)
    intake = Intake(files, models.recogniser, partial(own_names, knowledge.index, f"{settings.name} {listed}"))
    corrected_intents = CorrectedIntents(corrections, set(project.intents))
    understanding = Understanding(
        parser, NeedRecogniser(models), corrected_intents, knowledge.has_title, requests, has_script=script.exists
    )
    speech = Speech(models.speakers)
    assistant = Assistant(
        database, intake, understanding, skills, script, handoffs, speech, say, models.budget, least, knowledge.rebuild
    )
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
        corrected_intents,
        operator_chat,
        assistant,
        trial,
    )
