"""An encoder's files: from the model hub, or from the folder that RCM_ENCODER names."""

import os
from collections.abc import Mapping
from hashlib import file_digest
from pathlib import Path

from rcm_rules.core.errors import Diagnostic, RcmError

FILES = ("config.json", "tokenizer.json", "model.safetensors")
VARIABLE = "RCM_ENCODER"


def encoder_folder(name: str, revision: str, digests: Mapping[str, str]) -> Path:
    """The folder of the encoder's files, each of which has the digest given for it."""
    folder = fetch(name, revision)
    for file, expected in digests.items():
        path = folder / file
        if not path.is_file():
            hint = f"{VARIABLE} names a folder with {', '.join(FILES)} of {name}"
            raise RcmError(Diagnostic("this file of the encoder is missing", str(path), hint=hint))
        if digest(path) != expected:
            message = f"this is not the file of {name} that the model was trained with"
            hint = f"download revision {revision} again"
            raise RcmError(Diagnostic(message, str(path.resolve()), hint=hint))
    return folder


def fetch(name: str, revision: str) -> Path:
    named = os.environ.get(VARIABLE)
    return Path(named).expanduser() if named else _from_hub(name, revision)


def digest(path: Path) -> str:
    with path.open("rb") as stream:
        return file_digest(stream, "sha256").hexdigest()


def _from_hub(name: str, revision: str) -> Path:
    from huggingface_hub import hf_hub_download

    try:
        # A revision is a commit, so a file that is in the hub's cache needs no network.
        paths = [hf_hub_download(name, file, revision=revision) for file in FILES]
    except Exception as error:  # the hub's client passes on those of its own HTTP library
        raise RcmError(
            f"cannot download {name} ({type(error).__name__}): connect to the network, "
            f"or set {VARIABLE} to a folder with its {', '.join(FILES)}"
        ) from error
    return Path(paths[0]).parent
