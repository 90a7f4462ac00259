// How the group table's cells look, and what a click on them does. React keeps users' text as text.
(() => {
  const element = (...parts) => window.React.createElement(...parts);

  // A row has three lines. A long label shares them among its parts, or groups would read alike once cut.
  const inParts = (label) => {
    const parts = label.split(/(?<= · )/);
    if (label.length < 40 || parts.length > 3) return [label];
    const longest = parts.reduce((best, part, n) => (part.length > parts[best].length ? n : best), 0);
    return parts.map((part, n) =>
      element("span", { className: "part", style: { WebkitLineClamp: n === longest ? 4 - parts.length : 1 } }, part),
    );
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
      const [figure, below] = data.shown[field] ?? [];
      const title = data.undefined[field] && `Undefined: ${data.undefined[field]}.`;
      return element("span", { className: "figure", title }, element("span", null, figure), below && element("small", null, below));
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
