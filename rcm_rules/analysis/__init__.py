"""From text to tokens, syntax and mentions. Each language has a subpackage."""
