// How the group table's cells look, and what a click on them does. React keeps users' text as text.
(() => {
  const element = (...parts) => window.React.createElement(...parts);

  const LINES_IN_A_ROW = 3;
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

  window.dashAgGridFunctions = {
    gridTheme: (base) =>
      base.withParams({
        fontFamily: "inherit",
        fontSize: 12,
        headerFontSize: 10.5,
        headerFontWeight: 600,
        foregroundColor: "#1d2733",
        accentColor: "#22508f",
        borderColor: "#e3e7ec",
        headerBackgroundColor: "#f4f6f8",
        cellHorizontalPadding: 3,
        wrapperBorderRadius: 4,
      }),

    sqlValue: ({ value }) => (value === null ? "NULL" : String(value)),

    gridEvent: ({ event, colDef, data }) => {
      if (event.type === "keydown" && !["Enter", " "].includes(event.key)) return;
      const pinning = colDef.field === "pinned";
      window.dash_clientside.evenhand.toggle(pinning ? "pin" : "group", data.key, { several: pinning });
    },
  };
})();
