// Dragging across the histogram of scores selects the ranks of the bars that were crossed.
(() => {
  let startedAt = null;

  function crossedBars(histogram, x) {
    const [left, right] = [Math.min(startedAt, x), Math.max(startedAt, x)];
    return [...histogram.children].filter((bar) => {
      const place = bar.getBoundingClientRect();
      return place.right > left && place.left <= right;
    });
  }

  function shade(histogram, bars) {
    for (const bar of histogram.children) bar.classList.toggle("brushed", bars.includes(bar));
  }

  function select(bars) {
    const filled = bars.map((bar) => bar.dataset).filter((bar) => bar.first);
    if (!filled.length) return;
    const first = Math.min(...filled.map((bar) => Number(bar.first)));
    const last = Math.max(...filled.map((bar) => Number(bar.last)));
    window.dash_clientside.evenhand.change({ ranks: `${first}:${last}` });
  }

  document.addEventListener("pointerdown", (event) => {
    const histogram = event.target.closest(".score-bars");
    if (!histogram || event.button !== 0) return;
    startedAt = event.clientX;
    histogram.setPointerCapture(event.pointerId);
  });

  for (const type of ["pointermove", "pointerup", "pointercancel"]) {
    document.addEventListener(type, (event) => {
      const histogram = event.target.closest?.(".score-bars");
      if (!histogram || startedAt === null) return;
      const bars = crossedBars(histogram, event.clientX);
      if (type === "pointermove") {
        shade(histogram, bars);
        return;
      }
      startedAt = null;
      shade(histogram, []);
      if (type === "pointerup") select(bars);
    });
  }
})();
