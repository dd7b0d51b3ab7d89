"""What a language must offer the engine, and the analysis that suits any language."""
