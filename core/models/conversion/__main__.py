import logging
import sys
import warnings
from pathlib import Path
from pkgutil import resolve_name

from huggingface_hub import list_repo_tree, snapshot_download

from core.models.cache import revision

_CONVERTERS = {
    "embed": "encoders:convert_embedder",
    "read": "encoders:convert_reader",
    "rank": "encoders:convert_classifier",
    "compare": "encoders:convert_comparer",
    "tag": "encoders:convert_tagger",
    "look": "blip:convert_blip",
    "hear": "seq2seq:convert_seq2seq",
    "write": "seq2seq:convert_seq2seq",
}


def fetch(name: str) -> str:
    if Path(name).is_dir():
        return name
    files = {file.path: getattr(file, "size", 0) for file in list_repo_tree(name, revision=revision(name))}
    weights = "model.safetensors" if "model.safetensors" in files else "pytorch_model.bin"
    print(f"Fetching {name}: {files.get(weights, 0) / 1e6:,.0f} MB, once", file=sys.stderr)
    return snapshot_download(name, revision=revision(name), allow_patterns=["*.json", "*.txt", "*.model", weights])


def main(name: str, task: str, folder: Path) -> None:
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    if task == "speak":
        print(f"Fetching the voice {name}, once", file=sys.stderr)
        resolve_name("core.models.conversion.voices:fetch_voice")(name, folder)
        return
    source = fetch(name)
    print(f"Converting {name}", file=sys.stderr)
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    resolve_name(f"core.models.conversion.{_CONVERTERS[task]}")(source, folder)
    transformers.AutoTokenizer.from_pretrained(source).backend_tokenizer.save(str(folder / "tokenizer.json"))


if __name__ == "__main__":
    try:
        main(sys.argv[1], sys.argv[2], Path(sys.argv[3]))
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:  # the parent says what to do; a library's traceback would bury that
        sys.exit(f"{type(error).__name__}: {str(error).strip().partition(chr(10))[0]}")
