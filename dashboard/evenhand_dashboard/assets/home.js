// Home's list of audits, which pages/home.py draws. The list comes at once, and then its leads: those in sight first.
(() => {
  const evenhand = window.dash_clientside.evenhand;
  const { amend, change, fill, on, parameters } = evenhand;

  let home; // the open page: its elements, the address that it was last asked for, and whether work goes on
  let left; // the list as the reader last left it, which holds their place when they come back

  const nextFrame = () => new Promise(requestAnimationFrame);

  function isInSight(card) {
    const { top, bottom } = card.getBoundingClientRect();
    return top < window.innerHeight && bottom >= 0;
  }

  function show(page, answer) {
    page.answer = answer;
    fill(page.tools, answer.tools);
    for (const control of page.tools.querySelectorAll("[data-sets]")) {
      // Setting a control that is already right would disturb what is being typed in it.
      const value = control.dataset.value ?? parameters().get(control.dataset.sets) ?? "";
      if (control.value !== value) control.value = value;
    }
    fill(page.list, answer.list);
    page.list.toggleAttribute("data-pending", answer.sweeping);
  }

  // Shows the answer unless another has overtaken it. Returns whether the server answered.
  async function ask(page, wanted) {
    const { request } = page;
    const query = parameters();
    for (const [name, value] of wanted) query.append(name, value);
    let answer;
    try {
      answer = await (await fetch(`audits.json?${query}`)).json();
    } catch {
      page.search = null; // offline.js says so, and the next click asks again
      return false;
    }
    if (home === page && page.request === request) {
      show(page, answer);
      page.list.removeAttribute("aria-busy");
    }
    return true;
  }

  // What is left to work out: the leads in sight, then the page's others, then any that its order depends on.
  function nextWork(page) {
    const waiting = [...page.list.querySelectorAll("[data-run][aria-busy]")];
    const inSight = waiting.filter(isInSight);
    const cards = inSight.length ? inSight : waiting;
    if (cards.length) return cards.map((card) => ["_lead", card.dataset.run]);
    return page.answer?.sweeping ? [["_sweep", "1"]] : [];
  }

  // One request at a time, so that a reader holds one of the server's threads, and none after leaving.
  async function work(page) {
    if (page.isWorking) return;
    page.isWorking = true;
    while (home === page && !page.list.hasAttribute("aria-busy")) {
      const wanted = nextWork(page);
      if (!wanted.length || !(await ask(page, wanted))) break;
    }
    page.isWorking = false;
  }

  async function draw(wanted = []) {
    const page = home;
    if (!page?.list || page.search === location.search) return;
    Object.assign(page, { search: location.search, request: {} });
    page.list.setAttribute("aria-busy", "true");
    if (await ask(page, wanted)) work(page);
  }

  async function homeOpened(drawing) {
    if (!drawing || home?.drawing === drawing) return;
    const page = { drawing };
    home = page;
    // Dash says that the page has changed before it has drawn it.
    while (!document.querySelector(`#audit-list[data-drawing="${drawing}"]`)) {
      await nextFrame();
      if (home !== page) return;
    }
    page.list = document.querySelector("#audit-list");
    page.tools = document.querySelector("#audit-tools");
    if (left?.search === location.search) {
      show(page, left.answer);
      if (left.returning) window.scrollTo(0, left.scrolled);
    }
    draw([["_opening", "1"]]);
  }

  // The page is scrolled to its top before it is left, so its place is noted earlier.
  function notePlace() {
    if (!home?.answer) return;
    left = { search: home.search, answer: home.answer, scrolled: window.scrollY, returning: true };
  }

  document.addEventListener("input", ({ target }) => {
    const name = target.closest("#audit-tools [data-sets]")?.dataset.sets;
    if (!name) return;
    const changes = { [name]: target.value || null, list_page: null };
    // A search is one step in the browser's history, and not one for each letter.
    const goesOn = name === "find" && parameters().has("find");
    (goesOn ? amend : change)(changes);
    draw();
  });
  document.addEventListener("click", notePlace, true);
  // On the window, so that links.js has changed the address by now.
  window.addEventListener("click", ({ target }) => {
    if (target.closest(".pager a") && home?.search !== location.search) window.scrollTo(0, 0);
    if (left && target.closest('.masthead a[href="?"]')) left.returning = false;
    draw();
  });
  window.addEventListener("popstate", () => draw());
  on("leaving", () => {
    home = null;
  });

  Object.assign(evenhand, { homeOpened });
})();
