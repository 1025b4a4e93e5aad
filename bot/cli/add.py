import io
from pathlib import Path

from bot.channels.printing import printable
from bot.cli.opening import locate, tell
from bot.review import knowledge_files
from bot.review.crawling import Crawler
from core.errors import AskwellError


def save_pages(given: Path | None, url: str, into: str) -> None:
    folder, _ = locate(given)
    folder.refuse_if_demo()
    if not url.lower().startswith(("http://", "https://")):
        raise AskwellError("Give the whole address, with https:// or http://.")
    saved = 0
    for page in Crawler(url).pages():
        if page.problem:
            tell(printable(f"Skipped {page.url}: {page.problem}"))
        else:
            path = f"{into.strip('/')}/{page.name}"
            knowledge_files.write(knowledge_files.inside(folder.knowledge, path), io.BytesIO(page.content))
            print(f"Saved knowledge/{path}", flush=True)
            saved += 1
    if not saved:
        raise AskwellError("Nothing was saved.")
