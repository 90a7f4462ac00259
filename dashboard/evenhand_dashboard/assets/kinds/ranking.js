// How a ranking's controls change the address. Dash loads this folder after state.js.
(() => {
  const { addRules, stopAt } = window.dash_clientside.evenhand;

  addRules({
    outdates: { ranks: ["cluster"], model: ["cluster"], base: ["cluster"] },
    translate: {
      first: (rank, settings) => ({ ranks: `${rank}:${Math.max(rank, settings.last.value)}` }),
      last: (rank, settings) => ({ ranks: `${Math.min(rank, settings.first.value)}:${rank}` }),
      rank_slider: (places) => ({ ranks: places.map((place) => stopAt("rank_slider", place)).join(":") }),
      delta_slider: (place) => ({ delta: stopAt("delta_slider", place) }),
      node: (id) => ({ node: id.trim() || null }),
    },
    // Both set the selection, and the range wins.
    tidy(parameters) {
      if (parameters.getAll("ranks").some(Boolean)) parameters.delete("top");
    },
  });
})();
