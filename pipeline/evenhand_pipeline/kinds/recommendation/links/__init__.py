"""Suggesting people to people: the links, what is held out of them, and a graph model's vectors."""
