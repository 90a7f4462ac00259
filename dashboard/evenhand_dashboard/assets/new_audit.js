// New audit. Each control writes its parameter into the address, and the server draws the page from that.
(() => {
  const evenhand = window.dash_clientside.evenhand;
  const root = () => document.querySelector("#new-audit");
  const controlsNamed = (name) => [...root().querySelectorAll("[name]")].filter((each) => each.name === name);
  const isTicked = (control) => control.type === "checkbox" || control.type === "radio";
  const isTyped = (control) => control.type === "text" || control.type === "textarea";

  let lastDrawing; // tells one opening of the page from the next
  let isAsking = false;
  let isStale = false; // something has changed since the last request was sent
  let wantsStart = false;
  let isStarting = false;

  // ---- From the controls to the address

  // An empty parameter says that the user has chosen nothing, where no parameter leaves it to the proposal.
  function write(name, values) {
    evenhand.amendAddress((next) => {
      next.delete(name);
      for (const value of values.length ? values : [""]) next.append(name, value);
    });
  }

  function valuesOf(name) {
    const controls = controlsNamed(name);
    const ticked = controls.filter((control) => isTicked(control) && control.checked);
    const filled = controls.filter((control) => !isTicked(control) && control.value);
    return [...ticked, ...filled].map((control) => control.value);
  }

  function record(control) {
    for (const name of [control.dataset.with, control.name]) {
      if (name) write(name, valuesOf(name));
    }
  }

  // Shows at once what was picked from a list that adds. Left in the list, the next pick would replace it.
  function addPick(list) {
    const box = ["input", { type: "checkbox", name: list.name, value: list.value, checked: "" }, []];
    const pill = Object.assign(document.createElement("label"), { className: "pill" });
    evenhand.fill(pill, [box, ["span", {}, [list.selectedOptions[0].text.split(" — ")[0]]]]);
    list.closest(".several").querySelector(".pills").append(pill);
    list.value = "";
  }

  // The same for a list in order.
  function addRow(list) {
    const box = ["input", { type: "checkbox", name: list.name, value: list.value, checked: "" }, []];
    const row = document.createElement("li");
    evenhand.fill(row, [["label", { class: "form-tick" }, [box, ["span", {}, [list.value]]]]]);
    list.closest(".ordered").querySelector("ol").append(row);
    list.value = "";
  }

  // The neighbour is moved, and not the row itself, whose button would lose the focus.
  function moveRow(button) {
    const row = button.closest("li");
    if (button.dataset.moves === "earlier") {
      if (row.previousElementSibling) row.after(row.previousElementSibling);
    } else if (row.nextElementSibling) {
      row.before(row.nextElementSibling);
    }
    record(row.querySelector("input"));
    redraw();
  }

  // ---- From the server to the page

  // An element may have been reused for another control, and would keep what was entered in that.
  function showValues(typing) {
    for (const control of root().querySelectorAll("[name]")) {
      if (isTicked(control)) {
        control.checked = control.hasAttribute("checked");
      } else if (!isTyped(control)) {
        control.selectedIndex = Math.max([...control.options].findIndex((each) => each.hasAttribute("selected")), 0);
      } else {
        const value = control.name === typing?.name ? typing.value : control.dataset.value;
        if (control.value !== value) control.value = value;
      }
    }
  }

  function paint(content) {
    const active = document.activeElement;
    const focused = root().contains(active) && active.name ? { name: active.name, value: active.value, type: active.type } : null;
    evenhand.fill(root(), content);
    showValues(focused && isTyped(focused) ? focused : null);
    if (!focused) return;
    const namesakes = controlsNamed(focused.name);
    const isSame = (each) => each.type === focused.type && (!isTicked(each) || each.value === focused.value);
    (namesakes.find(isSame) ?? namesakes[0])?.focus({ preventScroll: true });
  }

  function showFailure(words) {
    const place = root().querySelector("#starting");
    if (place) {
      place.replaceChildren(Object.assign(document.createElement("span"), { className: "failure", textContent: words }));
    } else {
      evenhand.fill(root(), [["p", { class: "failure", role: "alert" }, [words]]]);
    }
  }

  function goToWhatIsMissing() {
    const first = root().querySelector(".at-fault") ?? root().querySelector(".prompt.open");
    if (!first) return;
    first.scrollIntoView({ block: "center" });
    (first.querySelector("[name]") ?? first).focus({ preventScroll: true });
  }

  async function send(starts) {
    const response = await evenhand.post(starts ? "new-audit?start" : "new-audit", location.search);
    return response.ok ? response.json() : { failure: await response.text() };
  }

  async function askOnce() {
    const place = root();
    isStarting = wantsStart;
    wantsStart = false;
    isStale = false;
    if (isStarting) place.querySelector("#starting").textContent = "Checking it once more…";
    const answer = await send(isStarting).catch(() => ({ failure: "The server did not answer. Try again." }));
    if (place !== root()) return;
    if (answer.visit) {
      place.inert = true;
      isStale = false;
      evenhand.go(answer.visit);
    } else if (answer.failure) {
      showFailure(answer.failure);
    } else if (!isStale) {
      for (const [name, value] of Object.entries(answer.changes)) write(name, [value]);
      paint(answer.content);
      if (isStarting) goToWhatIsMissing();
    }
  }

  // One request at a time. Whatever changes meanwhile is sent in the next.
  async function redraw() {
    isStale = true;
    root().setAttribute("aria-busy", "true");
    if (isAsking) return;
    isAsking = true;
    try {
      while (isStale && root()) await askOnce();
    } finally {
      isAsking = isStarting = wantsStart = false;
      root()?.removeAttribute("aria-busy");
    }
  }

  function start() {
    if (isStarting || root().inert) return;
    wantsStart = true;
    redraw();
  }

  // ---- Uploads

  // Uploads the files, and gives the first to the zone's parameter. The others are then among the uploads.
  async function receive(files, zone) {
    const place = root();
    const { for: name, limit, adds } = zone.querySelector("[type=file]").dataset;
    const status = zone.querySelector(".sending");
    const say = (words, className = "") => {
      status.replaceChildren(Object.assign(document.createElement("span"), { className, textContent: words }));
    };
    const ids = [];
    place.setAttribute("aria-busy", "true");
    try {
      for (const file of files) {
        if (!file.size) throw new Error(`${file.name} is empty. Give a file with a header and at least one row.`);
        const kept = await evenhand.upload(file, Number(limit), say);
        ids.push(kept.id);
      }
    } catch (error) {
      say(error.message, "failure");
      place.removeAttribute("aria-busy");
      return;
    }
    if (place !== root()) return;
    say(`Reading ${files[0].name}…`);
    if (name === "file" && evenhand.parameters().get("file") !== ids[0]) {
      evenhand.change({ file: ids[0], whole: null });
      return;
    }
    write(name, adds === undefined ? [ids[0]] : [...valuesOf(name), ...ids]);
    redraw();
  }

  // The zone under the pointer. Elsewhere on the page, a file is for the first that waits for one.
  function zoneFor(event) {
    if (!root() || !event.dataTransfer.types.includes("Files")) return null;
    const waiting = root().querySelector(".open[data-drop]") ?? root().querySelector("[data-drop]");
    return event.target.closest?.("#new-audit [data-drop]") ?? waiting;
  }

  function highlight(zone) {
    for (const each of document.querySelectorAll("[data-drop]")) each.toggleAttribute("data-over", each === zone);
  }

  document.addEventListener("dragover", (event) => {
    const zone = zoneFor(event);
    if (!zone) return;
    event.preventDefault();
    highlight(zone);
  });
  document.addEventListener("dragleave", (event) => event.relatedTarget || highlight(null));
  document.addEventListener("drop", (event) => {
    const zone = zoneFor(event);
    if (!zone) return;
    event.preventDefault();
    highlight(null);
    if (event.dataTransfer.files.length) receive([...event.dataTransfer.files], zone);
  });

  document.addEventListener("input", ({ target }) => {
    if (root()?.contains(target) && isTyped(target)) record(target);
  });
  document.addEventListener("change", ({ target }) => {
    if (!root()?.contains(target)) return;
    if (target.matches(".several select") && target.value) addPick(target);
    if (target.matches(".ordered select") && target.value) addRow(target);
    if (target.type !== "file") {
      record(target);
      redraw();
    } else if (target.files.length) {
      receive([...target.files], target.closest("[data-drop]"));
      target.value = ""; // so that the same file can be chosen again, once it is mended
    }
  });
  document.addEventListener("click", (event) => {
    if (event.target.closest("#new-audit #start")) start();
    const mover = event.target.closest("#new-audit [data-moves]");
    if (mover) moveRow(mover);
    const wayOut = event.target.closest("#new-audit [data-answers]");
    if (!wayOut) return;
    controlsNamed(wayOut.dataset.answers)[0].focus(); // since the button goes
    write(wayOut.dataset.answers, [wayOut.value]);
    redraw();
  });

  // Dash tells of a page a little before it is in the document.
  function drawOnceThere(drawing) {
    if (drawing !== lastDrawing) return;
    if (root()?.dataset.drawing !== drawing) {
      requestAnimationFrame(() => drawOnceThere(drawing));
      return;
    }
    if (evenhand.parameters().has("file")) evenhand.fill(root(), [["p", { role: "status" }, ["Reading the file…"]]]);
    redraw();
  }

  evenhand.newAuditOpened = (drawing) => {
    if (drawing === lastDrawing) return;
    lastDrawing = drawing;
    if (drawing) drawOnceThere(drawing);
  };
})();
