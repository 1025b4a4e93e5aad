"""Words, stems and function words, in English and Russian."""

import re
from functools import lru_cache

import Stemmer

# Chinese and Japanese are written without spaces, so each character stands alone.
HAN = "\u3040-\u30ff\u3400-\u9fff"
WORD = re.compile(rf"[{HAN}]|[^\W_{HAN}]+(?:['’][^\W_{HAN}]+)?")
CYRILLIC = re.compile("[а-яё]", re.IGNORECASE)

_ASKING_PHRASE = re.compile(r"\b(?:how (?:long|often|far|soon|late)|what time|как (?:долго|часто))\b", re.IGNORECASE)

NEGATIONS = frozenset(
    """no not never none neither nor without cannot can't cant don't dont doesn't doesnt didn't didnt isn't isnt
    aren't arent wasn't wasnt weren't won't wont hasn't hasnt haven't havent hadn't couldn't wouldn't shouldn't
    не нет ни без нельзя никогда""".split()
)
ENGLISH_FUNCTION_WORDS = frozenset(
    """a an the and or but if so as than then that this these those there here of in on at to for from by with about
    into onto over up out off is are was were be been being am do does did done have has had having can could may
    might must shall should will would i me my mine we us our you your yours u ur he him his she her it its they
    them their what which who whom whose when where why how whats im ive i'm i've i'd i'll what's where's who's
    how's when's it's there's that's you're we're any some much many very too also just please pls plz tell know
    want need get got there's really still s""".split()
)
RUSSIAN_FUNCTION_WORDS = frozenset(
    """и а но или ли же бы если то что чтобы как так это этот эта эти этого этой этом тот та те там тут здесь в во
    на с со к ко по о об обо от до из у за для при про над под я меня мне мной мы нас нам вы вас вам ты тебя тебе он
    его ему им нем него она ее ей ней нее оно они их них ним мой моя мое мои моего моей мою моем моих ваш ваша ваше
    ваши вашего вашей вашу наш наша наше наши свой свою свои своего кто кого кому кем чего чем чему где куда откуда
    когда почему зачем сколько какой какая какое какие какого каком какую каких каким какими каков какова каково
    каковы который которая которое которые есть был была было были быть будет будут можно могу может нужно надо
    нужен нужна хочу уже еще ну вот пожалуйста подскажите скажите расскажите расскажи очень такое такой""".split()
)
FUNCTION_WORDS = ENGLISH_FUNCTION_WORDS | RUSSIAN_FUNCTION_WORDS | NEGATIONS


def fold(text: str) -> str:
    """Lower case, with the letters that people type interchangeably made one."""
    return text.lower().replace("ё", "е").replace("’", "'")


def words(text: str) -> list[str]:
    return WORD.findall(fold(text))


def content_words(text: str) -> list[str]:
    return [word for word in words(text) if word not in FUNCTION_WORDS]


def subject_words(question: str) -> list[str]:
    """A question's content words, less those that only say what kind of answer is wanted."""
    return content_words(_ASKING_PHRASE.sub(" ", question))


@lru_cache(maxsize=200_000)
def stem(word: str) -> str:
    # A stemmer must not be shared between threads, and is cheap to make.
    stemmer = Stemmer.Stemmer("russian" if CYRILLIC.match(word) else "english", 0)
    return stemmer.stemWord(word).replace("'", "")


def stems(text: str) -> list[str]:
    """The stems of the content words."""
    return [stem(word) for word in content_words(text)]


def is_negated(text: str) -> bool:
    return not NEGATIONS.isdisjoint(words(text))
