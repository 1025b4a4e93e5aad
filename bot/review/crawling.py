"""Fetching a page, or the pages that a sitemap lists, as far as robots.txt allows."""

import gzip
import hashlib
import io
import mimetypes
import re
import time
import urllib.request
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, unquote, urldefrag, urlsplit

from lxml import etree
from protego import Protego

from core import limits
from core.files.formats import is_readable
from core.web import ServerError, opened

_AGENT = "Askwell"
_SECONDS, _LONGEST_DELAY = 20, 30
_LONGEST_NAME = 80
_SITEMAP = re.compile(rb"<(?:\w+:)?(?:urlset|sitemapindex)\b")


@dataclass(frozen=True)
class Fetched:
    url: str
    name: str = ""
    content: bytes = b""
    problem: str = ""


class Crawler(urllib.request.HTTPRedirectHandler):
    def __init__(self, start: str) -> None:
        self._start, self._robots = start, dict[str, Protego]()

    def pages(self) -> Iterator[Fetched]:
        waiting, seen = deque([self._start]), {self._start}
        while waiting:
            url = waiting.popleft()
            try:
                content, kind = self._get(url)
                if not _SITEMAP.search(content[:2000]):
                    yield Fetched(url, _name(url, kind), content)
                    continue
                listed = [found for found in dict.fromkeys(_locations(content)) if found not in seen]
                if len(seen) + len(listed) > limits.CRAWLED_PAGES + 1:
                    raise ServerError(f"it lists more than the limit of {limits.CRAWLED_PAGES:,} pages")
                waiting += listed
                seen.update(listed)
            except ServerError as error:
                yield Fetched(url, problem=str(error))

    def redirect_request(self, *arguments: Any) -> urllib.request.Request | None:
        self._check(arguments[-1])
        return super().redirect_request(*arguments)

    def _check(self, url: str) -> None:
        """A sitemap or a redirect must not lead to another host, which might be one inside the operator's network."""
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or _site(url) != _site(self._start):
            raise ServerError(f"it leads to another site, {parts.scheme}://{parts.netloc}")
        origin = f"{parts.scheme}://{parts.netloc}"
        if origin not in self._robots:
            self._robots[origin] = Protego.parse("")  # so that robots.txt may itself be redirected
            self._robots[origin] = self._read_robots(origin)
        if not self._robots[origin].can_fetch(url, _AGENT):
            raise ServerError("robots.txt forbids it")
        if url != self._start:
            time.sleep(min(_LONGEST_DELAY, self._robots[origin].crawl_delay(_AGENT) or 0))

    def _read_robots(self, origin: str) -> Protego:
        try:
            with opened(f"{origin}/robots.txt", _SECONDS, redirects=self) as response:
                return Protego.parse(response.read(limits.MEGABYTE).decode("utf-8-sig", "replace"))
        except ServerError as error:
            if error.status and 400 <= error.status < 500 and error.status != 429:  # as RFC 9309 has it
                return Protego.parse("")
            del self._robots[origin]
            raise ServerError(f"its robots.txt cannot be fetched: {error}") from None

    def _get(self, url: str) -> tuple[bytes, str]:
        self._check(url)
        with opened(quote(url, safe="%/:?&=#+@,;[]"), _SECONDS, redirects=self) as response:
            content = response.read(limits.FILE_BYTES + 1)
            if content.startswith(b"\x1f\x8b"):
                content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(limits.FILE_BYTES + 1)
            if len(content) > limits.FILE_BYTES:
                raise ServerError(f"it is over the limit of {limits.FILE_BYTES // limits.MEGABYTE} MB")
            return content, response.headers.get_content_type()


def _site(url: str) -> str:
    return urlsplit(url).netloc.lower().removeprefix("www.")


def _locations(sitemap: bytes) -> list[str]:
    root = etree.fromstring(sitemap.strip(), etree.XMLParser(resolve_entities=False, recover=True))
    return [urldefrag(found.text.strip()).url for found in root.iterfind("*/{*}loc") if found.text]


def _name(url: str, kind: str) -> str:
    """The same each time, so that adding a page again replaces it, and different for different pages."""
    parts = urlsplit(url)
    path = unquote(parts.path).strip("/")
    query = "&".join(pair for pair in parts.query.split("&") if not pair.startswith(("utm_", "fbclid", "gclid")))
    own_suffix = f".{path.rpartition('.')[2].lower()}"
    suffix = own_suffix if is_readable(own_suffix) and "html" not in kind else mimetypes.guess_extension(kind) or ""
    if not is_readable(suffix):
        raise ServerError(f"{kind} is not read")
    whole = path.removesuffix(suffix) + (f"?{query}" if query else "") or "index"
    plain = re.sub(r"[^\w-]+", "-", whole.replace("/", "_")).strip("-")[:_LONGEST_NAME]
    mark = "" if plain.replace("_", "/") == whole else f"-{hashlib.sha256(whole.encode()).hexdigest()[:6]}"
    return f"{_site(url).replace(':', '-')}/{plain}{mark}{suffix}"
