// A recommender's rules for the address.
(() => {
  // Each side has attributes and measures of its own, so whatever names one means nothing on another.
  const OF_ONE_SIDE = [
    ...["by", "where", "bin", "merge", "binary", "order", "within", "reference", "measure", "min_size"],
    ...["group", "pin", "table_sort", "table_filter", "cross", "with", "over", "sensitive", "other"],
    ...["quality", "fairness", "best", "require"],
  ];

  window.dash_clientside.evenhand.addRules({
    opensAnotherPage: ["side"],
    outdates: { side: OF_ONE_SIDE },
    translate: { side: (side) => ({ side: side === "users" ? null : side }) },
    // The first release had the items on the first tab. A link of its that says how to group them is of that view.
    tidy(next) {
      if (!next.has("facet")) return;
      next.set("items_by", next.get("facet"));
      next.delete("facet");
      if (!next.has("tab")) next.set("tab", "items");
    },
  });
})();
