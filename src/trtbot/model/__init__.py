"""Plain data about a model, and what can be told from its files without opening the graph."""
