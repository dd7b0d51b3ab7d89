"""A frozen transformer as an analyser's encoder, in any language. It needs the large extra."""
