// The URL is the one state. Controls, links and clicks change it, and every view follows.
// Dash loads these files in alphabetical order, and each adds its part to one object.
(() => {
  window.dash_clientside ??= {};
  const evenhand = (window.dash_clientside.evenhand ??= {});

  const setProps = (id, props) => window.dash_clientside.set_props(id, props);
  const parameters = () => new URLSearchParams(location.search);
  const auditName = (reference) => reference?.split("@")[0];
  const isOpen = (audit) => auditName(audit).toLowerCase() === auditName(parameters().get("audit"))?.toLowerCase();
  const announce = (name, detail) => document.dispatchEvent(new CustomEvent(`evenhand:${name}`, { detail }));
  const on = (name, listener) => document.addEventListener(`evenhand:${name}`, (event) => listener(event.detail));

  // A change to one of these opens another page. Any other change redraws the panels of this one.
  const pageParameters = ["audit", "tab", "page", "form", "job", "file"];
  const pageOf = (search) => JSON.stringify(pageParameters.map((name) => new URLSearchParams(search).get(name)));
  let currentPage;

  // ---- Rules. A kind of audit adds its own with `addRules`, from its file in kinds/.

  // The browser shows these by itself, so a change to one asks nothing of the server.
  const inBrowser = ["group", "chosen", "table_sort", "table_filter", "sql"];

  // What a change makes meaningless. A name for a group means nothing once the groups are others.
  const GROUP_NAMES = ["group", "pin", "reference"];
  const outdatedBy = { by: GROUP_NAMES, bin: GROUP_NAMES, merge: GROUP_NAMES, within: ["strata_page"] };

  // The controls that do not simply set the parameter of their own name. Each returns the changes to make.
  const translations = {};

  // Each takes out of the parameters one of a pair that the server refuses together.
  const tidiers = [(next) => dropFromWithin(next, next.getAll("by"))];

  function addRules({ outdates = {}, translate = {}, tidy, shownInBrowser = [], opensAnotherPage = [] }) {
    for (const [name, outdated] of Object.entries(outdates)) {
      outdatedBy[name] = [...(outdatedBy[name] ?? []), ...outdated];
    }
    Object.assign(translations, translate);
    if (tidy) tidiers.push(tidy);
    inBrowser.push(...shownInBrowser);
    pageParameters.push(...opensAnotherPage);
  }

  // An attribute that makes the groups cannot also be held alike.
  function dropFromWithin(next, groupedBy) {
    const within = next.getAll("within");
    const kept = within.filter((name) => !groupedBy.includes(name));
    if (kept.length < within.length) setParameter(next, "within", kept);
  }

  // ---- Changing the address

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
    const audit = auditName(parameters().get("audit"));
    document.title = audit ? `${audit} · evenhand` : "evenhand";
    document.documentElement.classList.remove("changed");
    announce("leaving");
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
    announce("changed");
    setProps("query", { data: location.search });
  }

  // Completes the address with what only the server knows of a page that has just opened.
  function runOpened(run, page, controls, switches) {
    if (!run || !isOpen(run.reference)) return;
    // A link that names its run keeps showing what its sender saw.
    amendAddress((next) => next.set("audit", run.reference));
    currentPage = pageOf(location.search);
    if (amendAddress((next) => dropFromWithin(next, run.by))) setProps("query", { data: location.search });
    announce("opened", { drawing: run.drawing, controlIds: [...controls, ...switches] });
  }

  function go(search, { anew = false } = {}) {
    if (anew) currentPage = null;
    if (pageOf(search) !== currentPage) window.scrollTo(0, 0);
    if (search !== location.search) {
      history.pushState(null, "", location.pathname + search);
      publish();
    } else if (anew) {
      publish();
    }
  }

  // The parameters as they would be after some changes.
  function changed(changes) {
    const next = parameters();
    for (const name of Object.keys(changes)) {
      for (const outdated of outdatedBy[name] ?? []) next.delete(outdated);
    }
    for (const [name, value] of Object.entries(changes)) setParameter(next, name, value);
    tidy(next);
    return next;
  }

  function change(changes) {
    go(`?${changed(changes)}`);
  }

  // Like `change`, for what is no step of its own in the browser's history.
  function amend(changes) {
    const edit = (next) => Object.entries(changes).forEach(([name, value]) => setParameter(next, name, value));
    if (amendAddress(edit)) publish();
  }

  // Gives a parameter a value, or takes the value away if it has it. With `several`, its others stay.
  function toggle(name, value, { several = false } = {}) {
    const current = parameters().getAll(name);
    const values = several ? current.filter((other) => other !== value) : [];
    if (!current.includes(value)) values.push(value);
    change({ [name]: values });
  }

  window.addEventListener("popstate", publish);

  Object.assign(evenhand, {
    addRules,
    amend,
    amendAddress,
    announce,
    applyChanges(sent) {
      if (sent) change(sent.changes);
    },
    change,
    changed,
    go,
    inBrowser,
    isOpen,
    on,
    openPage,
    outdatedBy,
    parameters,
    reopen,
    runOpened,
    setParameter,
    setProps,
    toggle,
    translations,
    visit(search) {
      if (search) go(search);
    },
  });
})();
