// Shows the elements that figures/elements.py describes. Text is never parsed, so users' text stays text.
// What is there already is changed in place, which keeps the focus, the scrolling and whatever is unfolded.
(() => {
  const SVG = "http://www.w3.org/2000/svg";
  const HTML = "http://www.w3.org/1999/xhtml";

  function setAttributes(element, attributes) {
    for (const name of element.getAttributeNames()) {
      if (!(name in attributes) && name !== "open") element.removeAttribute(name);
    }
    for (const [name, value] of Object.entries(attributes)) {
      if (element.getAttribute(name) !== value) element.setAttribute(name, value);
    }
    if (element.type === "checkbox") element.checked = "checked" in attributes;
    if (element.localName === "option") element.selected = "selected" in attributes;
  }

  // Returns a node that shows the tree: `old`, if that is of the same sort.
  function nodeFor(tree, old, parent) {
    if (typeof tree === "string") {
      if (old?.nodeType !== Node.TEXT_NODE) return document.createTextNode(tree);
      if (old.data !== tree) old.data = tree;
      return old;
    }
    const [name, attributes, children] = tree;
    const namespace = name === "svg" || parent.namespaceURI === SVG ? SVG : HTML;
    const element = old?.localName === name ? old : document.createElementNS(namespace, name);
    setAttributes(element, attributes);
    fill(element, children);
    return element;
  }

  // Makes the children of `parent` show these trees, each a text or [name, attributes, children].
  function fill(parent, trees) {
    const olds = [...parent.childNodes];
    trees.forEach((tree, place) => {
      const node = nodeFor(tree, olds[place], parent);
      if (!olds[place]) {
        parent.append(node);
      } else if (node !== olds[place]) {
        olds[place].replaceWith(node);
      }
    });
    for (const spare of olds.slice(trees.length)) spare.remove();
  }

  window.dash_clientside.evenhand.fill = fill;
})();
