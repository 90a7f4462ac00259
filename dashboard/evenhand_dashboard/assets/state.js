// The URL is the one state. Controls, links and clicks change it, and every view redraws from it.
(() => {
  const setProps = (id, props) => window.dash_clientside.set_props(id, props);
  const parameters = () => new URLSearchParams(location.search);
  const areEqual = (first, second) => JSON.stringify(first) === JSON.stringify(second);
  const auditName = (reference) => reference?.split("@")[0];
  const isOpen = (audit) => auditName(audit).toLowerCase() === auditName(parameters().get("audit"))?.toLowerCase();

  // A change to one of these opens another page. Any other change redraws the panels of this one.
  const PAGE_PARAMETERS = ["audit", "tab", "page", "form", "job", "file"];
  const pageOf = (search) => JSON.stringify(PAGE_PARAMETERS.map((name) => new URLSearchParams(search).get(name)));

  let currentPage;
  let settings = {}; // what each control shows, by its name
  let settledDrawing; // the drawing of the page that `settings` were shown on

  // ---- Rules. A kind of audit adds its own with `addRules`, from its file in kinds/.

  // What a change makes meaningless. A name for a group means nothing once the groups are others.
  const GROUP_NAMES = ["group", "pin", "reference"];
  const outdatedBy = { by: GROUP_NAMES, bin: GROUP_NAMES, merge: GROUP_NAMES };

  // The controls that do not simply set the parameter of their own name. Each returns the changes to make.
  const translations = {
    by: (names) => ({ by: names.length ? names : "" }), // no `by` at all would mean the audit's own
  };

  // Each takes out of the parameters one of a pair that the server refuses together.
  const tidiers = [(next) => dropFromWithin(next, next.getAll("by"))];

  function addRules({ outdates = {}, translate = {}, tidy }) {
    for (const [name, outdated] of Object.entries(outdates)) {
      outdatedBy[name] = [...(outdatedBy[name] ?? []), ...outdated];
    }
    Object.assign(translations, translate);
    if (tidy) tidiers.push(tidy);
  }

  // An attribute that makes the groups cannot also be held alike.
  function dropFromWithin(next, groupedBy) {
    const within = next.getAll("within");
    const kept = within.filter((name) => !groupedBy.includes(name));
    if (kept.length < within.length) setParameter(next, "within", kept);
  }

  // ---- The address

  // `value` is one value, a list of them, or null for none.
  function setParameter(next, name, value) {
    next.delete(name);
    for (const member of [value].flat()) {
      if (member !== null) next.append(name, member);
    }
  }

  // Edits the address with no new entry in the history. Returns whether that changed it.
  function amendAddress(edit) {
    const next = parameters();
    edit(next);
    if (String(next) === String(parameters())) return false;
    history.replaceState(null, "", `?${next}${location.hash}`);
    return true;
  }

  function tidy(next) {
    for (const tidier of tidiers) tidier(next);
  }

  function openPage() {
    const arrived = location.search; // a saved view is known by its link as it was saved
    amendAddress(tidy);
    currentPage = pageOf(location.search);
    settings = {};
    const audit = auditName(parameters().get("audit"));
    document.title = audit ? `${audit} · evenhand` : "evenhand";
    document.documentElement.classList.remove("changed");
    return { query: location.search, arrived, opened: performance.now() };
  }

  function reopen() {
    setProps("address", { data: openPage() });
  }

  // Tells the views that the address has changed.
  function publish() {
    if (pageOf(location.search) !== currentPage) {
      for (const notice of ["notice", "transfer"]) setProps(notice, { children: null });
      reopen();
      return;
    }
    if (!parameters().has("audit")) return;
    amendAddress(tidy);
    document.documentElement.classList.add("changed"); // a saved view's note is of the view as it was saved
    if (document.querySelector("#editor")) setProps("editor", { value: parameters().get("sql") ?? "" });
    setProps("query", { data: location.search });
  }

  // Completes the address with what only the server knows of a page that has just opened.
  function runOpened(run) {
    if (!run || !isOpen(run.reference)) return;
    // A link that names its run keeps showing what its sender saw.
    amendAddress((next) => next.set("audit", run.reference));
    currentPage = pageOf(location.search);
    if (amendAddress((next) => dropFromWithin(next, run.by))) setProps("query", { data: location.search });
  }

  function go(search) {
    if (search !== location.search) {
      history.pushState(null, "", location.pathname + search);
      publish();
    } else if (!currentPage) {
      publish();
    }
  }

  function change(changes) {
    const next = parameters();
    for (const name of Object.keys(changes)) {
      for (const outdated of outdatedBy[name] ?? []) next.delete(outdated);
    }
    for (const [name, value] of Object.entries(changes)) setParameter(next, name, value);
    tidy(next);
    go(`?${next}`);
  }

  // Gives a parameter a value, or takes the value away if it has it. With `several`, its others stay.
  function toggle(name, value, { several = false } = {}) {
    const current = parameters().getAll(name);
    const values = several ? current.filter((other) => other !== value) : [];
    if (!current.includes(value)) values.push(value);
    change({ [name]: values });
  }

  // ---- Controls. `controls.Settings` in Python describes what each is sent.

  // The value at a place along a slider.
  function stopAt(control, place) {
    const stops = settings[control]?.stops;
    return stops?.[Math.min(place, stops.length - 1)];
  }

  // What set off the running callback, as components' ids, properties and values.
  function triggers() {
    const matched = window.dash_clientside.callback_context.triggered.filter(({ prop_id }) => prop_id.startsWith("{"));
    return matched.map(({ prop_id, value }) => {
      const dot = prop_id.lastIndexOf(".");
      return { id: JSON.parse(prop_id.slice(0, dot)), property: prop_id.slice(dot + 1), value };
    });
  }

  const nameOf = (id) => id.control ?? id.switch;

  // A box with limits keeps to them, and goes back to its number if it is given none.
  function withinLimits(value, shown) {
    if (!("min" in shown)) return value;
    if (value === "" || value === null || Number.isNaN(Number(value))) return shown.value;
    return Math.min(Math.max(Number(value), shown.min), shown.max ?? Infinity);
  }

  function changesFor(name, value) {
    const shown = settings[name];
    if ("checked" in shown) {
      const off = shown.off ?? null;
      return { [name]: value ? "1" : off };
    }
    if (shown.declared) return { [name]: value === "" ? null : value };
    if (name in translations) return translations[name](value, settings);
    return { [name]: value };
  }

  function controlChanged(values, switches, drawing) {
    if (drawing !== settledDrawing) return; // a new page's controls are blank until they are shown its settings
    for (const { id, property, value } of triggers()) {
      const name = nameOf(id);
      const shown = settings[name];
      if (!shown || areEqual(shown[property], value)) continue;
      const wanted = withinLimits(value, shown);
      const isNew = wanted !== shown[property];
      shown[property] = wanted;
      if (wanted !== value) setProps(id, { value: wanted });
      if (isNew) change(changesFor(name, wanted));
    }
  }

  // A value that the server refused stays in its box, where it can be mended.
  function keepTypedValue(name, shown) {
    const typed = parameters().getAll(name).filter(Boolean);
    if (!typed.length || String(shown.value) === String(typed)) return;
    shown.value = Array.isArray(shown.value) ? typed : typed.at(-1);
  }

  function showSettings(received, drawing, controlIds, switchIds) {
    // An answer for the page just left may come late, and says nothing of the next one's controls.
    const before = drawing === settledDrawing ? settings : {};
    settledDrawing = drawing;
    settings = structuredClone(received ?? {});
    for (const id of [...controlIds, ...switchIds]) {
      const name = nameOf(id);
      const shown = settings[name];
      if (!shown) continue;
      if (shown.declared === "typed") keepTypedValue(name, shown);
      // Setting a control that is already right would wipe what is being typed in it.
      if (areEqual(before[name], shown)) continue;
      const { stops, off, declared, ...props } = shown;
      setProps(id, props);
    }
  }

  // ---- Figures. A point's `customdata` says what a click on it does.

  function followCluster(cluster, node = null) {
    const isFollowed = cluster === parameters().get("cluster") && node === parameters().get("node");
    change(isFollowed ? { cluster: null, node: null } : { cluster, node });
  }

  function addFilters(conditions) {
    change({ where: [...new Set([...parameters().getAll("where"), ...conditions])] });
  }

  function openInExplore(view, audit) {
    window.scrollTo(0, 0);
    if (audit && !isOpen(audit)) {
      // Another audit has other attributes, so none of this view carries over.
      go(`?${new URLSearchParams({ audit, ...view })}`);
    } else {
      change({ ...view, tab: null });
    }
  }

  function pointClicked() {
    for (const { id, value } of triggers()) {
      if (!value) continue;
      const { cluster, node, set, where, open, audit } = value.points?.[0]?.customdata ?? {};
      if (open) {
        openInExplore(open, audit);
        return;
      }
      if (cluster) followCluster(cluster, node);
      if (set) change(set);
      if (where) addFilters(where);
      setProps(id, { clickData: null }); // or Dash would ignore a second click on the same point
    }
  }

  // ---- Links

  // Tabs and downloads are drawn once, so they take on the state as they are used.
  function refreshLink(link) {
    const next = parameters();
    const own = new URLSearchParams(link.search);
    if (link.classList.contains("download")) {
      link.search = location.search;
    } else if (link.classList.contains("newer")) {
      next.set("audit", own.get("audit"));
      link.setAttribute("href", `?${next}`);
    } else if (link.classList.contains("tab")) {
      next.set("tab", own.get("tab") ?? "explore");
      if (next.get("tab") === "explore") next.delete("tab");
      link.setAttribute("href", `?${next}`);
    }
  }

  function followLink(link) {
    if (link.classList.contains("reset")) currentPage = null; // drawn anew, which also empties what was being typed
    if (pageOf(link.search) !== currentPage) window.scrollTo(0, 0);
    if (link.classList.contains("example")) setProps("editor", { value: new URLSearchParams(link.search).get("sql") });
    go(link.search);
    if (link.hash) document.querySelector(link.hash)?.scrollIntoView({ behavior: "smooth", block: "nearest" });
  }

  document.addEventListener("pointerdown", (event) => {
    const link = event.target.closest("a[href]");
    if (link) refreshLink(link);
  });
  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href]");
    if (!link) return;
    refreshLink(link);
    const opensElsewhere = event.metaKey || event.ctrlKey || event.shiftKey;
    if (opensElsewhere || !link.getAttribute("href").startsWith("?")) return;
    event.preventDefault();
    followLink(link);
  });
  window.addEventListener("popstate", publish);

  window.dashMantineFunctions = {
    stopLabel: (place, { control }) => stopAt(control, place)?.toLocaleString("en", { maximumSignificantDigits: 8 }),
  };
  window.dash_clientside ??= {};
  window.dash_clientside.evenhand = {
    ...window.dash_clientside.evenhand,
    addRules,
    applyChanges(sent) {
      if (sent) change(sent.changes);
    },
    change,
    controlChanged,
    openPage,
    pointClicked,
    reopen,
    runOpened,
    showSettings,
    stopAt,
    toggle,
    visit(search) {
      if (search) go(search);
    },
  };
})();
