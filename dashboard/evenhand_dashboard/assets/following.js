// Following and hovering. A mark says what it stands for in a data attribute, and the style sheet does the rest.
(() => {
  const evenhand = window.dash_clientside.evenhand;
  const { change, fill, on, parameters, toggle } = evenhand;

  // The parameters that can be followed. A mark that has several is clicked and hovered as the first.
  const followable = ["group", "chosen"];
  const anyMark = () => followable.map((name) => `[data-${name}]`).join();
  const nameOf = (about) => followable.find((name) => about[name] !== undefined);
  const marksOf = (name, value, root = document) => root.querySelectorAll(`[data-${name}="${CSS.escape(value)}"]`);

  const differsFromFollowed = (name) => (now) => (mark) =>
    now.get(name) && mark.dataset[name] !== undefined && mark.dataset[name] !== now.get(name);

  // Each takes the parameters, and returns a test of whether a mark fades.
  const faders = followable.map(differsFromFollowed);
  // By parameter, what a click on a mark does, where it does more than set that parameter.
  const clickers = {};

  // A kind of audit adds what else can be followed, from its file in kinds/.
  function addFollowing({ names = [], fades, clicks = {} }) {
    followable.unshift(...names);
    evenhand.addRules({ shownInBrowser: names });
    if (fades) faders.push(fades);
    Object.assign(clickers, clicks);
  }

  function follow(about) {
    const name = nameOf(about);
    if (name in clickers) {
      clickers[name](about);
    } else if (name) {
      toggle(name, about[name]);
    }
  }

  // ---- Lighting the marks

  function light() {
    const now = parameters();
    const tests = faders.map((fader) => fader(now));
    for (const mark of document.querySelectorAll(anyMark())) {
      const name = nameOf(mark.dataset);
      const isFollowed = mark.dataset[name] === now.get(name);
      mark.classList.toggle("followed", isFollowed);
      mark.classList.toggle("faded", !isFollowed && tests.some((fades) => fades(mark)));
      if (mark.localName === "button") mark.setAttribute("aria-pressed", isFollowed);
    }
    sayWhatIsFollowed(now);
    evenhand.announce("lit");
  }

  function wordsFor(name, value) {
    const marks = [...marksOf(name, value)].filter((mark) => nameOf(mark.dataset) === name);
    const named = marks.find((mark) => mark.dataset.name);
    if (named) return named.dataset.name;
    if (name !== "group") return value;
    try {
      return JSON.parse(value).map((part) => part ?? "(missing)").join(" · ");
    } catch {
      return value; // a link can hold anything
    }
  }

  function sayWhatIsFollowed(now) {
    const bar = document.querySelector("#following");
    if (!bar) return;
    const hasPanels = document.querySelector("[data-panel]");
    const names = followable.filter((name) => hasPanels && now.get(name));
    const chips = names.map((name) => {
      const words = wordsFor(name, now.get(name));
      const button = ["button", { "data-lets-go": name, "aria-label": `Stop following ${words}` }, ["Let go"]];
      return ["p", {}, [["span", {}, ["Following ", ["b", {}, [words]]]], button]];
    });
    fill(bar, chips);
  }

  // Scrolls each list, and not the page, until its followed row is in sight.
  function reveal() {
    for (const body of document.querySelectorAll("[data-panel]")) {
      const row = body.querySelector(".followed");
      if (!row || body.scrollHeight <= body.clientHeight) continue;
      const frame = body.getBoundingClientRect();
      const place = row.getBoundingClientRect();
      const top = body.querySelector(".chart-head")?.getBoundingClientRect().bottom ?? frame.top;
      if (place.top < top || place.bottom > frame.bottom) body.scrollTop += place.top - (top + frame.bottom) / 2;
    }
  }

  // ---- The pointer

  const markAt = (target) => (target.closest(".js-plotly-plot") ? null : target.closest(anyMark()));

  document.addEventListener("click", ({ target }) => {
    const lettingGo = target.closest("[data-lets-go]");
    if (lettingGo) {
      change({ [lettingGo.dataset.letsGo]: null });
      return;
    }
    if (target.closest("a, input, label, summary")) return;
    const mark = markAt(target);
    if (mark) follow(mark.dataset);
  });

  function hover(target) {
    for (const mark of document.querySelectorAll(".hovered")) mark.classList.remove("hovered");
    const about = markAt(target)?.dataset;
    if (!about) return;
    const name = nameOf(about);
    for (const twin of marksOf(name, about[name])) {
      if (nameOf(twin.dataset) === name) twin.classList.add("hovered");
    }
  }

  document.addEventListener("pointerover", ({ target }) => hover(target));
  on("changed", () => {
    light();
    reveal();
  });
  on("leaving", () => document.querySelector("#following")?.replaceChildren());

  Object.assign(evenhand, { addFollowing, follow, followable, light, marksOf, reveal });
})();
