"""What every part builds on: documents, errors, files, storage and columns."""
