// The list in which an attribute's values are put in order. pages/regrouping.py says what it holds.
(() => {
  const evenhand = window.dash_clientside.evenhand;
  const { change, fill, parameters } = evenhand;

  const list = () => document.querySelector("#ordering ol");
  const namesIn = (items) => [...items].map((item) => item.dataset.value);
  let dragged; // the item that is being dragged, and the order before it was

  function showOrder(shown) {
    const holder = document.querySelector("#ordering");
    // An answer from before the last move would undo it. Another is on its way.
    const isOvertaken = shown && String(shown.rules) !== String(parameters().getAll("order").filter(Boolean));
    if (!holder || isOvertaken || dragged) return;
    const said = holder.querySelector(".announced")?.textContent;
    fill(holder, shown?.list ?? []);
    if (holder.contains(document.activeElement)) say(said);
  }

  function say(words) {
    const status = document.querySelector("#ordering .announced");
    if (status) status.textContent = words ?? "";
  }

  function putInAddress() {
    const { attribute, joiner } = list().dataset;
    const isOfAnother = (rule) => rule.split("=")[0].trim().toLowerCase() !== attribute.toLowerCase();
    const others = parameters().getAll("order").filter(isOfAnother);
    change({ order: [...others, `${attribute}=${namesIn(list().children).join(joiner)}`] });
  }

  // It is the neighbour that is moved, so that the button keeps the focus.
  function move(item, way) {
    const neighbour = way === "up" ? item.previousElementSibling : item.nextElementSibling;
    if (!neighbour) return;
    if (way === "up") {
      item.after(neighbour);
    } else {
      item.before(neighbour);
    }
    item.scrollIntoView({ block: "nearest" });
    const items = [...list().children];
    say(`${item.firstElementChild.textContent} is ${items.indexOf(item) + 1} of ${items.length}`);
    putInAddress();
  }

  document.addEventListener("click", ({ target, detail: clicks }) => {
    const button = target.closest("#ordering button");
    if (!button || clicks > 1) return; // the second of a double click would undo the first
    if (button.dataset.moves) {
      move(button.closest("li"), button.dataset.moves);
      return;
    }
    list().append(...[...list().children].reverse());
    say("The order is reversed");
    putInAddress();
  });

  document.addEventListener("dragstart", ({ target, dataTransfer }) => {
    if (!target.matches?.("#ordering li")) return;
    dragged = { item: target, before: [...list().children] };
    dataTransfer.effectAllowed = "move";
    dataTransfer.setData("text/plain", target.dataset.value); // Firefox drags nothing without it
    target.classList.add("dragged");
  });

  function dragOver(event) {
    const over = event.target.closest?.("#ordering li");
    if (!dragged || !over) return;
    event.preventDefault();
    if (over === dragged.item) return;
    const isFurtherDown = dragged.item.compareDocumentPosition(over) & Node.DOCUMENT_POSITION_FOLLOWING;
    if (isFurtherDown) {
      over.after(dragged.item);
    } else {
      over.before(dragged.item);
    }
  }
  document.addEventListener("dragenter", dragOver);
  document.addEventListener("dragover", dragOver);
  document.addEventListener("drop", (event) => dragged && event.preventDefault());

  document.addEventListener("dragend", ({ dataTransfer }) => {
    if (!dragged) return;
    const { item, before } = dragged;
    dragged = undefined;
    item.classList.remove("dragged");
    if (dataTransfer.dropEffect === "none") list().append(...before); // it was given up
    if (before.some((each, place) => each !== list().children[place])) putInAddress();
  });

  evenhand.showOrder = showOrder;
})();
