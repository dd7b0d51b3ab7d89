"""Rebuild the Chinese word vectors: python -m rebuild.zh.vectors

They are the token embeddings of paraphrase-multilingual-MiniLM-L12-v2 (Apache 2.0), cut down.
This downloads the model and needs the rebuild extra.
"""

import re

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from tokenizers import Tokenizer

from rcm_rules.core.files import writing_folder
from rcm_rules.core.storage import save_part
from rcm_rules.languages.zh.vectors import FOLDER, WIDTH
from rcm_rules.languages.zh.words import fold

SOURCE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


def rebuild() -> None:
    ids = Tokenizer.from_file(hf_hub_download(SOURCE, "tokenizer.json")).get_vocab()
    pieces = sorted(p for p in ids if re.fullmatch("[\u4e00-\u9fff]{1,4}", p) and fold(p) == p)
    with safe_open(hf_hub_download(SOURCE, "model.safetensors"), "numpy") as weights:
        table = weights.get_tensor("embeddings.word_embeddings.weight")[[ids[p] for p in pieces]]
    table -= table.mean(axis=0)
    table = table @ np.linalg.svd(table, full_matrices=False)[2][:WIDTH].T
    table *= 100 / np.linalg.norm(table, axis=1, keepdims=True)
    with writing_folder(FOLDER) as folder:
        save_part(folder, "vectors", {"pieces": pieces}, {"table": table.round().astype(np.int8)})


if __name__ == "__main__":
    rebuild()
