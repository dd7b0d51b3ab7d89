"""From scored pairs to antecedents and entities."""
