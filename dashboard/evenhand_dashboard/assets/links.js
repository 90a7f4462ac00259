// Links change the address without loading the page again, and take on the view as it is when they are used.
(() => {
  const { changed, go, inBrowser, isOpen, outdatedBy, parameters, setProps } = window.dash_clientside.evenhand;

  // The server leaves out of a panel's links what the browser shows by itself, as it may change meanwhile.
  function withWhatTheBrowserShows(own) {
    const now = parameters();
    const differs = (name) => String(own.getAll(name)) !== String(now.getAll(name));
    const outdated = Object.keys(outdatedBy).filter(differs).flatMap((name) => outdatedBy[name]);
    const next = new URLSearchParams(own);
    for (const name of inBrowser) {
      if (now.has(name) && !own.has(name) && !outdated.includes(name)) next.set(name, now.get(name));
    }
    return next;
  }

  function freshParameters(link) {
    const own = new URLSearchParams(link.search);
    if (link.classList.contains("newer")) return changed({ audit: own.get("audit") });
    if (link.classList.contains("tab")) return changed({ tab: own.get("tab") === "explore" ? null : own.get("tab") });
    const isOfThisView = link.closest("[data-panel], [data-note], #rules") && isOpen(own.get("audit") ?? "");
    return isOfThisView ? withWhatTheBrowserShows(own) : null;
  }

  // Makes the link lead on from the view as it is now. How it was drawn is kept for the next time.
  function refresh(link) {
    if (link.classList.contains("download")) {
      link.search = location.search;
      return;
    }
    if (!link.getAttribute("href").startsWith("?")) return;
    link.dataset.drawn ??= link.getAttribute("href");
    link.setAttribute("href", link.dataset.drawn);
    const next = freshParameters(link);
    if (next) link.setAttribute("href", `?${next}${link.hash}`);
  }

  function follow(link) {
    if (link.classList.contains("example")) setProps("editor", { value: new URLSearchParams(link.search).get("sql") });
    const { hash } = link;
    // A reset draws the page anew, which also empties what was being typed.
    go(link.search, { anew: link.classList.contains("reset") });
    if (hash) window.dash_clientside.evenhand.scrollWhenDrawn(hash.slice(1));
  }

  document.addEventListener("pointerdown", (event) => {
    const link = event.target.closest("a[href]");
    if (link) refresh(link);
  });
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href]");
    if (!link) return;
    refresh(link);
    const opensElsewhere = event.metaKey || event.ctrlKey || event.shiftKey;
    if (opensElsewhere || !link.getAttribute("href").startsWith("?")) return;
    event.preventDefault();
    follow(link);
  });

  // A button with `data-where` narrows the view to the subjects that it stands for.
  document.addEventListener("click", (event) => {
    const conditions = event.target.closest("[data-where]")?.dataset.where;
    if (!conditions) return;
    const where = [...new Set([...parameters().getAll("where"), ...JSON.parse(conditions)])];
    go(`?${changed({ where })}`);
  });
})();
