"""Reads what a panel draws."""

from evenhand_dashboard.figures.elements import as_trees


def _walk(trees):
    for tree in trees:
        yield tree
        if not isinstance(tree, str):
            yield from _walk(tree[2])


def elements(content, class_name):
    """Each element of a class, as its name, its attributes and its children."""
    found = [tree for tree in _walk(as_trees(content)) if not isinstance(tree, str)]
    return [tree for tree in found if class_name in tree[1].get("class", "").split()]


def text_of(content):
    return " ".join(tree for tree in _walk(as_trees(content)) if isinstance(tree, str))
