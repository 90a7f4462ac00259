// The SQL tab: its draft, its result and its list of views. pages/sql.py answers.
(() => {
  const evenhand = window.dash_clientside.evenhand;
  const { fill, on, parameters, setProps } = evenhand;
  const editor = () => document.querySelector("#editor");
  const linkedQuery = () => parameters().get("sql") ?? "";
  const nextFrame = () => new Promise(requestAnimationFrame);

  const ROWS_IN_SIGHT = 15;
  const SCROLL_BAR_HEIGHT = 18;
  const ROWS_MEASURED = 20; // for a column's width
  const CHARACTER_WIDTH = 7;
  const CELL_PADDING = 28;
  const NARROWEST = 72;
  const WIDEST = 360;

  let drawing; // of the open page, if it is this tab
  let shownQuery; // the one that the result is of, or will be
  let lastRequest = Promise.resolve();

  // ---- The draft. It stays in this tab of the browser, and out of the address, until it is run.

  const draftKey = () => `evenhand draft ${location.pathname} ${parameters().get("audit").split("@")[0].toLowerCase()}`;

  function withStorage(use) {
    try {
      return use(sessionStorage);
    } catch {
      return null; // a browser may be set to keep nothing
    }
  }

  function keepDraft(text) {
    withStorage((storage) => storage.setItem(draftKey(), JSON.stringify({ text, typedOver: linkedQuery() })));
  }

  const dropDraft = () => withStorage((storage) => storage.removeItem(draftKey()));

  // A link that brings a query of its own shows that one.
  function showDraft() {
    const draft = withStorage((storage) => JSON.parse(storage.getItem(draftKey())));
    if (draft && [draft.typedOver, ""].includes(linkedQuery())) setProps("editor", { value: draft.text });
  }

  document.addEventListener("input", ({ target }) => {
    if (target.id === "editor") keepDraft(target.value);
  });
  document.addEventListener(
    "click",
    ({ target }) => {
      const link = editor() && target.closest("a.reset, a.example");
      if (!link) return;
      const staysHere = new URLSearchParams(link.search).get("sql") === linkedQuery();
      if (link.matches(".reset") || staysHere) dropDraft();
    },
    { capture: true }, // before the link is followed
  );

  // ---- The result

  const asText = (value) => (value === null ? "NULL" : String(value));

  // A row is only its number, so nothing is done for a cell until it is in sight.
  function columnOf({ name, values }, place) {
    const first = values.slice(0, ROWS_MEASURED);
    const characters = Math.max(name.length + 2, ...first.map((value) => asText(value).length));
    const holdsNumbers = typeof values.find((value) => value !== null) === "number";
    return {
      colId: String(place),
      headerName: name,
      headerTooltip: name,
      width: Math.min(Math.max(CHARACTER_WIDTH * characters + CELL_PADDING, NARROWEST), WIDEST),
      type: holdsNumbers ? "rightAligned" : [],
      cellDataType: false,
      valueGetter: ({ data }) => values[data.row],
      valueFormatter: ({ value }) => asText(value),
      tooltipValueGetter: ({ value }) => asText(value),
      cellClassRules: { null: ({ value }) => value === null },
    };
  }

  const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

  function showState(state, summary) {
    const card = document.querySelector("#result");
    card.dataset.result = state;
    fill(card.querySelector("[data-summary]"), summary);
    if (state === "running") {
      card.setAttribute("aria-busy", "true");
    } else {
      card.removeAttribute("aria-busy");
    }
  }

  function showRows(grid, columns, cuts) {
    const rowData = columns[0].values.map((_, row) => ({ row }));
    const summary = [["p", {}, [`${counted(rowData.length, "row")}, ${counted(columns.length, "column")}.`]]];
    if (cuts) summary.push(["p", { class: "warning" }, [`The result was cut short. ${cuts}`]]);
    const rowsHigh = Math.min(Math.max(rowData.length, 2), ROWS_IN_SIGHT);
    const height = grid.getGridOption("headerHeight") + rowsHigh * grid.getGridOption("rowHeight");
    document.querySelector("#result .rows").style.height = `${height + SCROLL_BAR_HEIGHT}px`;
    showState("rows", summary);
    grid.updateGridOptions({ columnDefs: [], rowData: [] }); // or the last result's sort and widths would stay
    grid.updateGridOptions({ columnDefs: columns.map(columnOf), rowData });
  }

  async function answerTo(sql) {
    try {
      const response = await evenhand.post("query.json", new URLSearchParams({ audit: parameters().get("audit"), sql }));
      if (!response.ok) return { refusal: "The server could not run the query. Reload the page, and try again." };
      const answer = await response.json();
      if (answer.refusal) return answer;
      return { columns: answer, cuts: response.headers.get("X-Cut-Short") };
    } catch {
      return { refusal: "The server did not answer. Try again." };
    }
  }

  function showResult() {
    const sql = linkedQuery();
    const asking = drawing;
    const isWanted = () => drawing === asking && shownQuery === sql;
    shownQuery = sql;
    if (!sql.trim()) {
      showState("none", []);
      return;
    }
    showState("running", [["p", {}, ["Running…"]]]);
    // The server takes one query at a time from each person.
    const request = lastRequest.then(() => (isWanted() ? answerTo(sql) : null));
    lastRequest = request;
    request.then(async (answer) => {
      const isCurrent = () => isWanted() && lastRequest === request;
      const grid = isCurrent() && answer.columns && (await window.dash_ag_grid.getApiAsync("result-grid"));
      if (!isCurrent()) return;
      if (grid) {
        showRows(grid, answer.columns, answer.cuts);
      } else {
        showState("refused", [["pre", { class: "failure", role: "alert" }, [answer.refusal]]]);
      }
    });
  }

  function runQuery() {
    const sql = editor().value;
    dropDraft();
    if (sql !== linkedQuery()) {
      evenhand.change({ sql: sql || null });
    } else if (!document.querySelector("#result[aria-busy]")) {
      showResult(); // the address would not change, so nothing else would run it
    }
  }

  document.addEventListener("keydown", (event) => {
    if (event.target.id === "editor" && event.key === "Enter" && (event.ctrlKey || event.metaKey)) runQuery();
  });

  // ---- The views

  async function showViews(place, wanted) {
    place.setAttribute("aria-busy", "true");
    try {
      const response = await fetch(`views.json?${new URLSearchParams(wanted)}`);
      if (response.ok) fill(place, await response.json());
    } catch {
      // offline.js says so.
    }
    place.removeAttribute("aria-busy");
  }

  document.addEventListener(
    "toggle",
    ({ target }) => {
      const { other } = target.dataset;
      if (other && target.open) showViews(target.lastElementChild, { other });
    },
    { capture: true }, // it does not bubble
  );

  // ---- The page

  on("opened", async (page) => {
    if (parameters().get("tab") !== "sql" || drawing === page.drawing) return;
    drawing = page.drawing;
    // Dash says that the page has changed before it has drawn it.
    while (!document.querySelector(`main[data-drawing="${drawing}"]`)) {
      await nextFrame();
      if (drawing !== page.drawing) return;
    }
    if (!editor()) return; // a viewer has none
    showDraft();
    showResult();
    showViews(document.querySelector("[data-views]"), { audit: parameters().get("audit") });
  });
  on("changed", () => {
    if (!drawing || !editor()) return;
    showDraft();
    if (linkedQuery() !== shownQuery) showResult();
  });
  on("leaving", () => {
    drawing = null;
  });

  Object.assign(evenhand, { runQuery, withStorage, forgetDrafts: () => withStorage((storage) => storage.clear()) });
})();
