"""From documents to entities. `engine.Engine.resolve` is the whole way."""
