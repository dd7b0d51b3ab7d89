"""Relations between mentions: ontologies, label mappings and taggers."""
