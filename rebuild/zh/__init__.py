"""The corpora and learners behind the Chinese models. training/chinese.py runs them."""
