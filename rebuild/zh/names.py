"""Rebuild the default Chinese name tagger: python -m rebuild.zh.names CORPORA

This needs the rebuild extra.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random

from rcm_rules.core.document import Document
from rcm_rules.core.files import writing_folder
from rcm_rules.languages.zh.names import FOLDER, CrfTagger
from rebuild.zh import crf, network
from rebuild.zh.corpora import names, uner, weibo

_MESSAGES = 500  # of Weibo, which is far from the news
_VARIANTS = 3
_BRAND = (
    "华中天金海东新长宏恒瑞永安泰盛达通信联创星云光明远大嘉博凯龙鑫源丰和兴众汇德力宇佳康顺腾飞蓝晨"
)


def renamed(texts: Sequence[Document], pool: Sequence[Document]) -> Iterator[Document]:
    """The texts with other names in them, so that the tagger learns contexts and not names."""
    random = Random(0)
    known: dict[str | None, list[str]] = {}
    for document in (*pool, *texts, *texts):
        for m in document.mentions or ():
            known.setdefault(m.type, []).append(document.text[m.start : m.end])
    for document in [*texts] * _VARIANTS:
        text, mentions, end = "", [], 0
        for m in document.mentions or ():
            name = document.text[m.start : m.end]
            if m.type == "ORG" and len(name) in (2, 4, 5) and name.isalpha():
                name = "".join(random.sample(_BRAND, 2)) + name[2:]
            elif len(name) > 1:
                name = random.choice([other for other in known[m.type] if 1 < len(other) < 9])
            text += document.text[end : m.start] + name
            mentions.append(replace(m, start=len(text) - len(name), end=len(text), head=None))
            end = m.end
        yield Document(document.id, text + document.text[end:], mentions=mentions)


def rebuild(corpora: Path) -> None:
    texts, public = names("training"), uner(corpora, "train")
    messages = weibo(corpora, "train")[:_MESSAGES]
    examples = crf.examples([*public, *messages, *texts, *renamed(texts, public)])
    with writing_folder(FOLDER) as folder:
        CrfTagger(crf.train(*examples), network.train(*examples)).save(folder)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder that holds zh/uner and zh/weibo")
    rebuild(parser.parse_args().corpora)
