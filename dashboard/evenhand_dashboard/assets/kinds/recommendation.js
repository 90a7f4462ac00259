// The first release had the items on the first tab. A link of its that says how to group them is of that view.
(() => {
  window.dash_clientside.evenhand.addRules({
    tidy(next) {
      if (!next.has("facet")) return;
      next.set("items_by", next.get("facet"));
      next.delete("facet");
      if (!next.has("tab")) next.set("tab", "items");
    },
  });
})();
