"""Formats that only LibreOffice reads well. It saves them again in one that Askwell does."""

import os
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from core import limits
from core.errors import UnreadableFileError
from core.files.blocks import Block
from core.files.slides import read_slides
from core.files.word import read_word

_ON_A_MAC = "/Applications/LibreOffice.app/Contents/MacOS/soffice"
# A document can link to a picture or a section on any server or disk.
_SETTINGS = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Common/Security/Scripting">
<prop oor:name="BlockUntrustedRefererLinks"><value>true</value></prop>
<prop oor:name="DisableMacrosExecution"><value>true</value></prop></item>
<item oor:path="/org.openoffice.Office.Writer/Content/Update"><prop oor:name="Link"><value>2</value></prop></item>
</oor:items>"""
_FILTERS = {".doc": "MS Word 97", ".ppt": "MS PowerPoint 97", ".odp": "impress8"}


def read_old_word(path: Path) -> list[Block]:
    return _read_as(path, "docx", read_word)


def read_other_slides(path: Path) -> list[Block]:
    return _read_as(path, "pptx", read_slides)


def _read_as(path: Path, kind: str, read: Callable[[Path], list[Block]]) -> list[Block]:
    suffix = path.suffix.lower()
    if not (program := shutil.which("soffice") or shutil.which(_ON_A_MAC)):
        raise UnreadableFileError(f"{suffix} files need LibreOffice, which is not installed; or save it as .{kind}")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "profile/user").mkdir(parents=True)
        (folder / "profile/user/registrymodifications.xcu").write_text(_SETTINGS, encoding="utf-8")
        source = shutil.copyfile(path, folder / f"file{suffix}")
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        options = ["--headless", f"--infilter={_FILTERS[suffix]}", "--convert-to", kind, "--outdir", name]
        _run([program, profile, *options, str(source)])
        if not (folder / f"file.{kind}").exists():
            raise UnreadableFileError(f"LibreOffice cannot open it: it is damaged, locked or not a {suffix} file")
        return read(folder / f"file.{kind}")


def _run(command: list[str]) -> None:
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True) as process:
        try:
            process.wait(limits.CONVERSION_SECONDS)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)  # the launcher and what it started
            raise UnreadableFileError(f"LibreOffice took over {limits.CONVERSION_SECONDS} seconds to open it") from None
