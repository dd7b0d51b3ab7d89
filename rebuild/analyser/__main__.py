"""Rebuild the English analyser: python -m rebuild.analyser CORPORA"""

import argparse
import logging
import random
from pathlib import Path

import torch

from rcm_rules.core.files import writing_folder
from rcm_rules.core.storage import save_part
from rcm_rules.languages.en import sentences
from rcm_rules.languages.en.analyser import EMBEDDED
from rcm_rules.languages.en.parser import Labels
from rcm_rules.languages.en.vocabulary import WordTable
from rebuild.analyser import corpora
from rebuild.analyser.examples import by_equal_length, labels_of, sentences_of
from rebuild.analyser.fitting import FAST_BFLOAT16
from rebuild.analyser.segmenter import Segmenter, train_segmenter
from rebuild.analyser.student import BATCH, Student, arrays_of, build_vocabulary, train_student
from rebuild.analyser.teacher import Teacher, train_teacher

log = logging.getLogger(__name__)


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild the English analyser's weights.")
    parser.add_argument("corpora", type=Path, help="the folder that holds en/gum and the rest")
    parser.add_argument("-o", "--output", type=Path, default=EMBEDDED)
    parser.add_argument("--teacher-epochs", type=int, default=4)
    parser.add_argument("--student-epochs", type=int, default=30)
    parser.add_argument("--segmenter-epochs", type=int, default=12)
    options = parser.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    for name in (__name__, "training"):
        logging.getLogger(name).setLevel(logging.INFO)
    random.seed(0)
    torch.manual_seed(0)
    rebuild(options)


def rebuild(options: argparse.Namespace) -> None:
    documents = corpora.gum(options.corpora)
    gold = [sentence for document in documents for sentence in sentences_of(document)]
    labels = labels_of(gold)
    vocabulary = build_vocabulary(corpora.all_words(options.corpora))
    log.info("training the segmenter")
    segmenter = Segmenter(vocabulary)
    train_segmenter(segmenter, list(corpora.split_texts(options.corpora)), options.segmenter_epochs)
    log.info("training the teacher")
    teacher = Teacher(labels)
    train_teacher(teacher, gold, corpora.places(options.corpora), labels, options.teacher_epochs)
    log.info("labelling raw text")
    raw = corpora.raw_sentences(
        options.corpora, sentences.Segmenter(arrays_of(segmenter), vocabulary)
    )
    if FAST_BFLOAT16:
        teacher.encoder.bfloat16()
    taught = [teacher.label([s.words for s in group]) for group in by_equal_length(raw, BATCH)]
    log.info("training the student")
    student = Student(vocabulary, labels)
    train_student(student, gold, taught, labels, options.student_epochs)
    lemmas = corpora.lemma_exceptions(documents, vocabulary)
    save(options.output, vocabulary, lemmas, segmenter, student, labels)


def save(
    output: Path,
    vocabulary: WordTable,
    lemmas: dict[str, str],
    segmenter: Segmenter,
    student: Student,
    labels: Labels,
) -> None:
    words = {"pieces": vocabulary.pieces, "features": vocabulary.features, "lemmas": lemmas}
    with writing_folder(output) as folder:
        save_part(
            folder, "vocabulary", words, {"table": vocabulary.table, "scale": vocabulary.scale}
        )
        save_part(folder, "segmenter", {}, arrays_of(segmenter))
        save_part(folder, "parser", labels._asdict(), arrays_of(student))


if __name__ == "__main__":
    main()
