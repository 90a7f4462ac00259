"""The parts of a graph that are worth drawing for a selection."""
