// How a table's cells look, what a click does, and its sort and filters in the address. React keeps text as text.
(() => {
  const evenhand = window.dash_clientside.evenhand;
  const { parameters } = evenhand;
  const element = (...parts) => window.React.createElement(...parts);

  const LINES_IN_A_ROW = 3;
  const NARROW_LABEL = 150; // pixels
  const CELL_PADDING = 5;
  const LONG_LABEL = 40; // characters

  // A long label shares the row's lines among its parts, or groups would read alike once cut.
  const inParts = (label) => {
    const parts = label.split(/(?<= · )/);
    if (label.length < LONG_LABEL || parts.length > LINES_IN_A_ROW) return [label];
    const lengths = parts.map((part) => part.length);
    const longest = lengths.indexOf(Math.max(...lengths));
    const spareLines = LINES_IN_A_ROW - parts.length;
    return parts.map((part, position) => {
      const lines = position === longest ? 1 + spareLines : 1;
      return element("span", { className: "part", style: { WebkitLineClamp: lines } }, part);
    });
  };

  window.dashAgGridComponentFunctions = {
    Pin: ({ data }) =>
      element("input", { type: "checkbox", checked: data.pinned, readOnly: true, tabIndex: -1, "aria-label": `Pin ${data.label}` }),

    GroupName: ({ data: { badge, label } }) =>
      element(
        "span",
        { className: "entry" },
        element("span", { className: "badge", style: { background: badge.colour, color: badge.ink } }, badge.letter),
        element("span", null, ...inParts(label)),
      ),

    Figure: ({ data, colDef: { field } }) => {
      const [figure, secondLine] = data.shown[field] ?? [];
      const reason = data.undefined[field];
      const title = reason ? `Undefined: ${reason}.` : undefined;
      const lines = [element("span", null, figure)];
      if (secondLine) lines.push(element("small", null, secondLine));
      return element("span", { className: "figure", title }, ...lines);
    },
  };

  // ---- The address

  const grids = new Map(); // the open page's, by their panels' names
  const shownColumns = new WeakMap(); // by grid
  const narrowWindow = matchMedia("(max-width: 599px)");
  const gridId = (name) => `${name}-grid`;

  function filtersInAddress() {
    try {
      return JSON.parse(parameters().get("table_filter"));
    } catch {
      return null; // a link can hold anything
    }
  }

  function showSortAndFilters(api) {
    const state = parameters()
      .get("table_sort")
      ?.split(",")
      .map((written, sortIndex) => {
        const sort = written.startsWith("-") ? "desc" : "asc";
        return { colId: written.replace(/^-/, ""), sort, sortIndex };
      });
    if (sortOf(api) !== parameters().get("table_sort")) api.applyColumnState({ state, defaultState: { sort: null } });
    if (filtersOf(api) !== parameters().get("table_filter")) api.setFilterModel(filtersInAddress());
  }

  // Such as "-size,label": by size, the largest first, and then by label.
  function sortOf(api) {
    const sorted = api.getColumnState().filter((column) => column.sort);
    sorted.sort((first, second) => first.sortIndex - second.sortIndex);
    return sorted.map(({ colId, sort }) => (sort === "desc" ? `-${colId}` : colId)).join() || null;
  }

  function filtersOf(api) {
    const filters = api.getFilterModel();
    return Object.keys(filters).length ? JSON.stringify(filters) : null;
  }

  // A filter that came with a link must not hide rows unseen.
  function sayWhatIsFiltered(name, api) {
    let rows = 0;
    api.forEachNode(() => (rows += 1));
    const words = `The table's filters show ${api.getDisplayedRowCount()} of ${rows} rows. `;
    const clear = ["button", { class: "plain", "data-lets-go": "table_filter" }, ["Clear them"]];
    evenhand.fill(document.querySelector(`#${name} .filtered`), api.isAnyFilterPresent() ? [words, clear] : []);
  }

  function sayIfItScrolls(name, api) {
    const body = document.querySelector(`#${name} [data-panel]`);
    if (!body || api.isDestroyed()) return;
    const needed = api.getAllDisplayedColumns().reduce((sum, column) => sum + column.getActualWidth(), 0);
    document.querySelector(`#${name} .scrolls`).hidden = needed - CELL_PADDING <= body.clientWidth;
  }

  function showFollowed(name, api) {
    const key = parameters().get("group");
    for (const row of document.querySelectorAll(`#${name} .ag-row`)) {
      const shown = api.getDisplayedRowAtIndex(Number(row.getAttribute("row-index")));
      row.classList.toggle("followed", shown?.id === key);
    }
    const row = key && api.getRowNode(key);
    if (row?.displayed) api.ensureNodeVisible(row);
  }

  function showAddress(name, api) {
    if (api.isDestroyed()) return;
    showSortAndFilters(api);
    sayWhatIsFiltered(name, api);
    showFollowed(name, api);
  }

  function watch(name, api) {
    const byTheReader = (source) => source !== "api" && source !== "gridOptionsChanged";
    api.addEventListener("sortChanged", ({ source }) => {
      if (byTheReader(source)) evenhand.amend({ table_sort: sortOf(api) });
    });
    api.addEventListener("filterChanged", ({ source }) => {
      if (source === "columnFilter") evenhand.amend({ table_filter: filtersOf(api) });
      sayWhatIsFiltered(name, api);
    });
    for (const type of ["gridSizeChanged", "displayedColumnsChanged"]) {
      api.addEventListener(type, () => requestAnimationFrame(() => sayIfItScrolls(name, api)));
    }
    for (const type of ["cellClicked", "cellKeyDown"]) api.addEventListener(type, chosen);
  }

  function chosen({ event, colDef, data }) {
    if (event.type === "keydown" && !["Enter", " "].includes(event.key)) return;
    const pinning = colDef.field === "pinned";
    evenhand.toggle(pinning ? "pin" : "group", data.key, { several: pinning });
  }

  // The measure and its comparison come first, since few columns are in sight.
  function forANarrowWindow([pin, label, ...others]) {
    const leads = (column) => column.context?.leads;
    const name = { ...label, flex: null, minWidth: NARROW_LABEL, width: NARROW_LABEL };
    return [name, ...others.filter(leads), ...others.filter((column) => !leads(column)), pin];
  }

  // Setting the columns redraws every cell, so it is done only when they are others.
  function showColumns(api, columns) {
    const fitted = narrowWindow.matches ? forANarrowWindow(columns) : columns;
    const written = JSON.stringify(fitted);
    if (shownColumns.get(api)?.written === written) return;
    shownColumns.set(api, { columns, written });
    api.setGridOption("columnDefs", fitted.map((column) => ({ ...column, ...filtering(column) })));
  }

  async function drawGrid(name, { columns, rows, height }) {
    document.querySelector(`#${name} [data-panel]`).style.height = `${height}px`;
    const api = await window.dash_ag_grid.getApiAsync(gridId(name));
    if (api.isDestroyed()) return;
    if (grids.get(name) !== api) watch(name, api);
    grids.set(name, api);
    showColumns(api, columns);
    showSortAndFilters(api); // first, so that no row is drawn only to be taken away
    api.setGridOption("rowData", rows);
    api.refreshCells({ force: true }); // an interval can change while its value does not
    showAddress(name, api);
  }

  // ---- Filters take numbers as they are shown: 45 for 45.0%, and not 0.45.

  const numberIn = (text) => parseFloat(text.replace("−", "-").replaceAll(",", ""));

  function filtering({ field, filter }) {
    if (filter !== "agNumberColumnFilter") return {};
    return {
      filterValueGetter({ data }) {
        const shown = numberIn(data.shown[field][0]);
        return Number.isNaN(shown) ? data[field] : shown;
      },
      filterParams: {
        filterOptions: ["greaterThan", "lessThan", "inRange", "equals", "blank", "notBlank"],
        inRangeInclusive: true,
        maxNumConditions: 1,
        allowedCharPattern: "\\d\\-−+.,%",
        numberParser: (text) => (text === null || Number.isNaN(numberIn(text)) ? null : numberIn(text)),
        numberFormatter: (value) => (value === null ? null : String(value)),
      },
    };
  }

  evenhand.on("changed", () => grids.forEach((api, name) => showAddress(name, api)));
  narrowWindow.addEventListener("change", () => grids.forEach((api) => showColumns(api, shownColumns.get(api).columns)));
  evenhand.on("leaving", () => grids.clear());
  evenhand.drawGrid = drawGrid;

  window.dashAgGridFunctions = {
    gridTheme: (base) =>
      base.withParams({
        fontFamily: "inherit",
        fontSize: 12,
        headerFontSize: 11,
        headerFontWeight: 600,
        foregroundColor: "var(--ink)",
        accentColor: "var(--accent)",
        borderColor: "var(--rule)",
        headerBackgroundColor: "var(--pale)",
        cellHorizontalPadding: CELL_PADDING,
        iconSize: 13,
        wrapperBorderRadius: 6,
      }),
    isFollowed: ({ data }) => data.key === parameters().get("group"),
    sqlValue: ({ value }) => (value === null ? "NULL" : String(value)),
  };
})();
