"""Which reader takes which file. A new format is one module and one line in READERS."""

import zipfile
from pathlib import Path
from pkgutil import resolve_name

from core import limits
from core.errors import AskwellError, UnreadableFileError
from core.files import chat_export
from core.files.blocks import Block
from core.files.perception import Perception

# Named, not imported: a bot with no changed files should not pay for loading any of them.
READERS = {
    ".md .markdown .mdx .mdoc": "core.files.sites.markdown:read_markdown",
    ".rst": "core.files.sites.restructured:read_restructured",
    ".txt .text": "core.files.plain:read_plain",
    ".html .htm .xhtml": "core.files.html:read_html",
    ".docx": "core.files.word:read_word",
    ".pptx": "core.files.slides:read_slides",
    ".odt": "core.files.open_document:read_open_text",
    ".rtf": "core.files.rich_text:read_rich_text",
    ".epub": "core.files.ebooks:read_ebook",
    ".eml": "core.files.mail:read_mail",
    ".msg": "core.files.mail:read_outlook_mail",
    ".doc": "core.files.converted:read_old_word",
    ".ppt .odp": "core.files.converted:read_other_slides",
    ".csv .tsv": "core.files.sheets.delimited:read_csv",
    ".xlsx .xlsm": "core.files.sheets.excel:read_excel",
    ".xls": "core.files.sheets.old_excel:read_old_excel",
    ".ods": "core.files.open_document:read_open_sheets",
    ".json .jsonl .ndjson": "core.files.records:read_records",
    ".ttl .nt": "core.files.rdf:read_rdf",
}
_MEDIA = {
    "photo": ".jpg .jpeg .png .webp .gif .bmp .tif .tiff .avif .heic .heif",
    "voice": ".mp3 .m4a .ogg .oga .opus .wav .flac .aac .amr .wma",
    "video": ".mp4 .mov .webm .mkv",
}
# These are also handed the models that read scans and speech.
PERCEIVING_READERS = {
    ".pdf": "core.files.pdf.reader:read_pdf",
    _MEDIA["photo"]: "core.files.scans:read_picture",
    f"{_MEDIA['voice']} {_MEDIA['video']}": "core.files.recordings:read_recording",
}
_READER_BY_SUFFIX = {
    suffix: reader for suffixes, reader in (READERS | PERCEIVING_READERS).items() for suffix in suffixes.split()
}


def media_kind(name: str) -> str | None:
    suffix = f".{name.rpartition('.')[2].lower()}"
    return next((kind for kind, suffixes in _MEDIA.items() if suffix in suffixes.split()), None)


def is_readable(suffix: str) -> bool:
    return suffix in _READER_BY_SUFFIX


def read_file(path: Path, perception: Perception) -> list[Block]:
    suffix = path.suffix.lower()
    if not is_readable(suffix):
        kind = f"{suffix} files" if suffix else "files without an extension"
        raise UnreadableFileError(f"{kind} are not read; save it as PDF, DOCX, PPTX, HTML, Markdown, text, CSV or XLSX")
    reader = resolve_name(_READER_BY_SUFFIX[suffix])
    try:
        _check_size(path)
        if chat_export.is_chat_export(path):
            raise UnreadableFileError(chat_export.PROBLEM)
        return reader(path, perception) if _READER_BY_SUFFIX[suffix] in PERCEIVING_READERS.values() else reader(path)
    except AskwellError:  # also a model that cannot be fetched, which is no fault of the file's
        raise
    except RecursionError:
        raise UnreadableFileError("its parts are nested too deeply") from None
    except PermissionError:
        raise UnreadableFileError("Askwell has no permission to read it") from None
    except Exception as error:  # parsers of damaged files raise anything at all
        raise UnreadableFileError(f"it is damaged, locked by a password or not a {suffix} file ({error})") from error


def _check_size(path: Path) -> None:
    size = path.stat().st_size
    if not size:
        raise UnreadableFileError("it is empty")
    if size > limits.FILE_BYTES:
        raise UnreadableFileError(f"it is over the limit of {limits.FILE_BYTES // limits.MEGABYTE} MB")
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > limits.UNPACKED_BYTES:
                raise UnreadableFileError(f"it unpacks past the limit of {limits.UNPACKED_BYTES // limits.MEGABYTE} MB")
