"""A served bot, and an operator who is signed in to it."""

import html
import re
from contextlib import contextmanager

import httpx

from tests.helpers import eventually, serving


class Operator(httpx.Client):
    def __init__(self, url, name, password):
        super().__init__(base_url=url, follow_redirects=True, timeout=180, headers={"accept": "text/html"})
        self._credentials = {"name": name, "password": password}

    def __enter__(self):
        self.csrf = self.field(super().__enter__().post("/signin", data=self._credentials).text, "csrf")
        return self

    @staticmethod
    def field(page, name):
        return html.unescape(re.search(f'name="{name}" value="([^"]*)"', page)[1])

    def read(self, path):
        return html.unescape(self.get(path).raise_for_status().text)

    def submit(self, path, /, files=None, **fields):
        return self.post(path, data={"csrf": self.csrf} | fields, files=files)

    def replace(self, path, name, content):
        response = self.submit("/knowledge/replace", {"file": (name, content)}, path=path)
        self.settled()
        return response

    def settled(self):
        """The list of files, once the bot has caught up with them."""
        return eventually(lambda: "tag being-" not in (page := self.read("/knowledge")) and page)

    def suggested(self):
        return eventually(lambda: "once grouped" not in (page := self.read("/suggestions")) and page)

    def last_turn(self, user):
        return re.search(r'class="grow" href="/turns/(\d+)#', self.read(f"/conversations?user={user}"))[1]

    def group(self, words):
        """The address of the queue's group that shows these words."""
        page = eventually(lambda: "once grouped" not in (page := self.read("/review")) and page)
        return re.search(rf'href="(/review/\d+)"><b class="line">[^<]*{words}', page)[1]


def is_declined(reply):
    return "couldn't find" in reply or "not sure" in reply


@contextmanager
def console_of(folder, telegram=None, **variables):
    with serving(folder, telegram, ASKWELL_AUDIENCE="everyone", **variables) as process:
        process.password = (folder / ".askwell/first-password").read_text().strip()
        with Operator(process.url, "admin", process.password) as process.operator:
            process.folder, process.telegram = folder, telegram
            yield process
