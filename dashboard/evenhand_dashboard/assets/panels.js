// Asks the server for the panels that the address has outdated, those in sight first, and shows them.
// pages/drawing.py answers. This goes round Dash's renderer, which takes far longer over as many marks.
(() => {
  const evenhand = window.dash_clientside.evenhand;
  const { fill, inBrowser, on, parameters } = evenhand;
  const PAUSE = 500; // milliseconds before a panel that is pending is asked for again

  let page; // the open page of an audit: its drawing, and what each of its panels shows
  let scrollTarget = location.hash.slice(1);

  const nextFrame = () => new Promise(requestAnimationFrame);

  // What an answer depends on: all but what the browser shows by itself, unless that is `followed`.
  function dependence(followed) {
    return String([...parameters()].filter(([name]) => !inBrowser.includes(name) || followed.includes(name)));
  }

  // A panel that leaves some marks out must be drawn again to show one that is followed, and then to drop it.
  function lacksWhatIsFollowed(panel) {
    return panel.partial.some((name) => {
      const value = parameters().get(name);
      if (value === panel.drawnWith.get(name)) return false;
      const isDrawn = !value || evenhand.marksOf(name, value, panel.card).length > 0;
      return !isDrawn || panel.hasExtra;
    });
  }

  const isOutdated = (panel) => panel.askedFor !== dependence(panel.follows) || lacksWhatIsFollowed(panel);

  function isInSight({ card }) {
    const { top, bottom } = card.getBoundingClientRect();
    return top < window.innerHeight && bottom >= 0;
  }

  // ---- Asking

  async function ask(wanted) {
    const query = parameters();
    query.delete("sql"); // it may be long, and no panel reads it
    for (const [name, value] of wanted) query.append(name, value);
    query.set("_unlinked", inBrowser.join());
    const response = await fetch(`panels.json?${query}`);
    if (!response.ok) throw new Error(`The server answered ${response.status}`);
    return response.json();
  }

  // Draws these panels, and with `andSettings` the controls too. An answer that is overtaken is dropped.
  async function draw(panels, { andSettings = false } = {}) {
    if (!panels.length && !andSettings) return;
    const asking = page;
    const request = {};
    const wanted = panels.map((panel) => ["_panel", panel.name]);
    for (const panel of panels) {
      const hasExtra = lacksWhatIsFollowed(panel) && panel.partial.some((name) => parameters().get(name));
      Object.assign(panel, { request, hasExtra, askedFor: dependence(panel.follows), drawnWith: parameters() });
    }
    if (andSettings) {
      wanted.push(["_settings", "1"]);
      page.request = request;
      page.askedFor = dependence(page.follows);
    }
    let answer;
    try {
      answer = await ask(wanted);
    } catch {
      // offline.js says so. The panels stay dimmed, and the next change asks again.
      for (const panel of panels) {
        panel.askedFor = null;
        if (panel.card.hasAttribute("data-pending")) askAgainSoon(panel);
      }
      if (andSettings) asking.askedFor = null;
      return;
    }
    if (page !== asking) return;
    if (andSettings && page.request === request) showSettings(answer);
    const current = panels.filter((panel) => panel.request === request);
    await Promise.all(current.map((panel) => show(panel, answer.panels[panel.name])));
    evenhand.light();
    evenhand.reveal();
  }

  async function redraw() {
    if (!page) return;
    const redrawing = page;
    const outdated = page.panels.filter(isOutdated);
    const inSight = outdated.filter(isInSight);
    // Those that are asked for later must not take an answer that is on its way, nor pass for drawn meanwhile.
    for (const panel of outdated) {
      if (!inSight.includes(panel)) Object.assign(panel, { request: null, askedFor: null });
    }
    // Three requests, so that the server's cores share the work and quick panels do not wait for slow ones.
    const beside = inSight.filter(({ card }) => card.closest(".sidebar"));
    const leading = inSight.filter(({ card }) => card.matches(".leading"));
    const others = inSight.filter((panel) => !beside.includes(panel) && !leading.includes(panel));
    const inSightDrawn = [
      draw(leading),
      draw(others),
      draw(beside, { andSettings: page.askedFor !== dependence(page.follows) }),
    ];
    for (const panel of outdated) panel.card.setAttribute("aria-busy", "true");
    // The rest follow, so that printing, searching the page and a screen reader never meet old numbers.
    await inSightDrawn.at(-1);
    if (page !== redrawing) return;
    const outOfSight = outdated.filter((panel) => !inSight.includes(panel) && isOutdated(panel));
    await Promise.all([...inSightDrawn, draw(outOfSight)]);
    if (outdated.length) scrollToTarget();
  }

  // ---- Showing

  function showSettings({ settings, rules, alert, refused, dropped, kept }) {
    fill(document.querySelector("#alert"), alert);
    document.querySelector("main").classList.toggle("refused", refused);
    const chips = document.querySelector("#rules");
    if (chips) fill(chips, rules);
    evenhand.showSettings(settings, page.drawing);
    if (!dropped.length) return;
    // The answers are those of the view without them, so nothing need be asked again.
    const answered = [page, ...page.panels].filter((each) => each.askedFor === dependence(each.follows));
    evenhand.amendAddress((next) => dropped.forEach((name) => evenhand.setParameter(next, name, kept[name])));
    for (const each of answered) each.askedFor = dependence(each.follows);
    evenhand.setProps("query", { data: location.search });
  }

  async function show(panel, drawn) {
    const { card, body, request } = panel;
    if (drawn) {
      card.dataset.state = drawn.state;
      panel.partial = drawn.partial;
      fill(card.querySelector("[data-note]"), drawn.note);
      if (panel.form === "content") fill(body, drawn.body ?? []);
      if (panel.form === "grid" && drawn.body) await evenhand.drawGrid(panel.name, drawn.body);
      if (panel.form === "figure" && drawn.body) await evenhand.drawFigure(body.firstElementChild, drawn.body);
    }
    if (panel.request !== request) return;
    card.removeAttribute("aria-busy");
    card.toggleAttribute("data-pending", Boolean(drawn?.pending));
    if (drawn?.pending) askAgainSoon(panel);
  }

  function askAgainSoon(panel) {
    const waiting = page;
    const { request } = panel;
    setTimeout(() => page === waiting && panel.request === request && draw([panel]), PAUSE);
  }

  function scrollToTarget() {
    if (document.querySelector(".card[aria-busy]")) return;
    document.getElementById(scrollTarget)?.scrollIntoView({ behavior: "smooth", block: "nearest" });
    scrollTarget = "";
  }

  // ---- Pages

  function panelIn(body) {
    const { panel: name, form, follows } = body.dataset;
    const card = body.closest(".card");
    return { name, form, card, body, follows: follows.split(" ").filter(Boolean), partial: [] };
  }

  async function opened({ drawing }) {
    if (page?.drawing === drawing) return;
    const opening = { drawing, panels: [], follows: [], askedFor: dependence([]) };
    page = opening;
    // Dash says that the page has changed before it has drawn it.
    while (!document.querySelector(`main[data-drawing="${drawing}"]`)) {
      await nextFrame();
      if (page !== opening) return;
    }
    page.panels = [...document.querySelectorAll("[data-panel]")].map(panelIn);
    page.follows = page.panels.flatMap((panel) => panel.follows);
    if (!page.panels.length) return;
    page.askedFor = null;
    redraw();
  }

  on("opened", opened);
  on("changed", () => page?.panels.length && redraw());
  on("leaving", () => {
    page = null;
  });

  // A card can fill the window, for a closer look.
  function enlarge(card, isLarge) {
    card.toggleAttribute("data-enlarged", isLarge);
    card.querySelector("[data-enlarges]").setAttribute("aria-pressed", isLarge);
  }
  document.addEventListener("click", ({ target }) => {
    const card = target.closest("[data-enlarges]")?.closest(".card");
    if (card) enlarge(card, !card.hasAttribute("data-enlarged"));
  });
  document.addEventListener("keydown", ({ key }) => {
    const card = document.querySelector("[data-enlarged]");
    if (card && key === "Escape") enlarge(card, false);
  });

  Object.assign(evenhand, {
    askForSettings: () => page && draw([], { andSettings: true }),
    // For what changes on the server while the address stays as it is.
    drawAgain: (names) => page && draw(page.panels.filter((panel) => names.includes(panel.name))),
    scrollWhenDrawn(id) {
      scrollTarget = id;
      if (page?.panels.length) scrollToTarget();
    },
  });
})();
