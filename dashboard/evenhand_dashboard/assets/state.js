// The URL is the one state. Controls, links and clicks change it, and every view redraws from it.
(() => {
  const setProps = (id, props) => window.dash_clientside.set_props(id, props);
  const parameters = () => new URLSearchParams(location.search);
  const PAGE = ["audit", "tab", "page", "form", "job", "file"];
  const pageOf = (search) => JSON.stringify(PAGE.map((name) => new URLSearchParams(search).get(name)));

  // What a change makes meaningless. A name for a group means nothing once the groups are others.
  const REGROUPING = ["group", "pin", "reference"];
  const OUTDATES = {
    by: REGROUPING,
    bin: REGROUPING,
    merge: REGROUPING,
    ranks: ["top", "cluster"],
    model: ["cluster", "threshold"],
    base: ["cluster"],
  };

  let page;
  let settings = {};
  let onPage; // the drawing of the page that `settings` were shown on

  function publish() {
    if (pageOf(location.search) !== page) {
      for (const notice of ["notice", "transfer"]) setProps(notice, { children: null });
      return reopen();
    }
    if (!parameters().has("audit")) return;
    document.documentElement.classList.add("changed"); // a saved view's note is of the view as it was saved
    if (document.querySelector("#editor")) setProps("editor", { value: parameters().get("sql") ?? "" });
    setProps("query", { data: location.search });
  }

  const reopen = () => setProps("address", { data: openPage() });

  // A link that names its run keeps showing what its sender saw.
  function pinRun(reference) {
    const next = parameters();
    if (!reference || next.get("audit")?.toLowerCase() !== reference.split("@")[0].toLowerCase()) return;
    next.set("audit", reference);
    history.replaceState(null, "", `?${next}`);
    page = pageOf(location.search);
  }

  function openPage() {
    page = pageOf(location.search);
    settings = {};
    document.title = [parameters().get("audit")?.split("@")[0], "evenhand"].filter(Boolean).join(" · ");
    document.documentElement.classList.remove("changed");
    return { query: location.search, opened: performance.now() };
  }

  function go(search) {
    if (search === location.search) return page || publish();
    history.pushState(null, "", location.pathname + search);
    publish();
  }

  function change(changes) {
    const next = parameters();
    for (const name of Object.keys(changes)) OUTDATES[name]?.forEach((outdated) => next.delete(outdated));
    for (const [name, value] of Object.entries(changes)) {
      next.delete(name);
      for (const each of [value].flat()) if (each !== null) next.append(name, each);
    }
    go(`?${next}`);
  }

  function toggle(name, value, { several = false } = {}) {
    const current = parameters().getAll(name);
    const others = several ? current.filter((each) => each !== value) : [];
    change({ [name]: current.includes(value) ? others : [...others, value] });
  }

  const stop = (control, place) => settings[control]?.stops[Math.min(place, settings[control].stops.length - 1)];

  // The controls that do not simply set the parameter of their own name.
  const TRANSLATIONS = {
    by: (names) => ({ by: names.length ? names : "" }),
    first: (rank) => ({ ranks: `${rank}:${Math.max(rank, settings.last.value)}` }),
    last: (rank) => ({ ranks: `${Math.min(rank, settings.first.value)}:${rank}` }),
    rank_slider: (places) => ({ ranks: places.map((place) => stop("rank_slider", place)).join(":") }),
    delta_slider: (place) => ({ delta: stop("delta_slider", place) }),
    threshold_slider: (place) => ({ threshold: stop("threshold_slider", place) }),
    node: (id) => ({ node: id.trim() || null }),
  };

  function controlChanged(values, switches, drawing) {
    if (drawing !== onPage) return; // a new page's controls are blank until they are shown its settings
    for (const { prop_id, value } of window.dash_clientside.callback_context.triggered) {
      const [, id, property] = prop_id.match(/^(\{.*\})\.(\w+)$/) ?? [];
      const name = id && Object.values(JSON.parse(id))[0];
      const shown = settings[name];
      if (!shown || JSON.stringify(shown[property]) === JSON.stringify(value)) continue;
      let wanted = value;
      if ("min" in shown) {
        const number = value === "" || value === null ? NaN : Number(value);
        wanted = Number.isNaN(number) ? shown.value : Math.min(Math.max(number, shown.min), shown.max ?? Infinity);
      }
      const same = wanted === shown[property];
      shown[property] = wanted;
      if (wanted !== value) setProps(JSON.parse(id), { value: wanted });
      if (same) continue;
      change(TRANSLATIONS[name]?.(wanted) ?? { [name]: property === "checked" ? (wanted ? "1" : null) : wanted });
    }
  }

  function showSettings(received, drawing, ...ids) {
    const present = ids.flat().map((id) => Object.values(id)[0]); // each tab has only some of the controls
    // An answer for the page just left may come late, and says nothing of the next one's controls.
    const before = drawing === onPage ? settings : {};
    onPage = drawing;
    settings = structuredClone(received ?? {});
    for (const [name, { stops, ...props }] of Object.entries(settings)) {
      // Setting a control that is already right would wipe what is being typed in it.
      if (JSON.stringify(before[name]) === JSON.stringify(settings[name])) continue;
      if (present.includes(name)) setProps("checked" in props ? { switch: name } : { control: name }, props);
    }
  }

  function pointClicked() {
    for (const { prop_id, value } of window.dash_clientside.callback_context.triggered) {
      const { cluster, node, set, where, open, audit } = value?.points?.[0]?.customdata ?? {};
      const again = cluster === parameters().get("cluster") && (node ?? null) === parameters().get("node");
      if (cluster) change(again ? { cluster: null, node: null } : { cluster, node: node ?? null });
      if (set) change(set);
      if (where) change({ where: [...new Set([...parameters().getAll("where"), ...where])] });
      // Another data set of a plan has other attributes, so none of this view carries over.
      if (audit && audit.toLowerCase() !== parameters().get("audit").split("@")[0].toLowerCase()) {
        window.scrollTo(0, 0);
        return go(`?${new URLSearchParams({ audit, ...open })}`);
      }
      if (open) window.scrollTo(0, 0);
      if (open) return change({ ...open, tab: null });
      // Dash would ignore a second click on the same point.
      if (value) setProps(JSON.parse(prop_id.slice(0, prop_id.lastIndexOf("."))), { clickData: null });
    }
  }

  // Tabs and downloads are drawn once, so they take on the state as they are used.
  function refreshed(event) {
    const link = event.target.closest("a[href]");
    if (link?.classList.contains("download")) link.search = location.search;
    if (link?.classList.contains("newer")) {
      const next = parameters();
      next.set("audit", new URLSearchParams(link.search).get("audit"));
      link.setAttribute("href", `?${next}`);
    }
    if (link?.classList.contains("tab")) {
      const next = parameters();
      next.set("tab", new URLSearchParams(link.search).get("tab") ?? "explore");
      if (next.get("tab") === "explore") next.delete("tab");
      link.setAttribute("href", `?${next}`);
    }
    return link;
  }

  document.addEventListener("pointerdown", refreshed);
  document.addEventListener("click", (event) => {
    const link = refreshed(event);
    if (!link?.getAttribute("href").startsWith("?") || event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    if (link.classList.contains("reset")) page = null; // drawn anew, which also empties what was being typed
    if (pageOf(link.search) !== page) window.scrollTo(0, 0);
    if (link.classList.contains("example")) setProps("editor", { value: new URLSearchParams(link.search).get("sql") });
    go(link.search);
    if (link.hash) document.querySelector(link.hash)?.scrollIntoView({ behavior: "smooth", block: "nearest" });
  });
  window.addEventListener("popstate", publish);

  // Old numbers under new controls would mislead, so a request that fails is announced.
  const send = window.fetch;
  window.fetch = async (...request) => {
    const announce = (failed) => document.documentElement.classList.toggle("offline", failed);
    try {
      const response = await send(...request);
      announce(response.status >= 500);
      if (response.status === 401) location.reload(); // which leads to the sign-in page, and back here
      return response;
    } catch (error) {
      announce(true);
      throw error;
    }
  };

  window.dashMantineFunctions = {
    stopLabel: (place, { control }) => stop(control, place)?.toLocaleString("en", { maximumSignificantDigits: 8 }),
  };
  window.dash_clientside ??= {};
  window.dash_clientside.evenhand = {
    ...window.dash_clientside.evenhand,
    start: openPage,
    visit: (search) => void (search && go(search)),
    change,
    pinRun,
    reopen,
    applyChanges: (sent) => void (sent && change(sent.changes)),
    controlChanged,
    pointClicked,
    showSettings,
    toggle,
  };
})();
