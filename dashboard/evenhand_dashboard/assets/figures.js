// Draws Plotly's figures. The library is large, so it is loaded only by a page that has one.
(() => {
  const evenhand = window.dash_clientside.evenhand;
  const REACH = 8; // pixels from a line within which a click is on it
  let library;

  function loadPlotly() {
    library ??= new Promise((resolve, reject) => {
      const script = document.createElement("script");
      script.src = window._dashPlotlyJSURL;
      script.onload = () => resolve(window.Plotly);
      script.onerror = () => {
        library = null;
        reject(new Error("Plotly could not be loaded"));
      };
      document.head.append(script);
    });
    return library;
  }

  function mark(element, about) {
    for (const name of evenhand.followable) {
      if (about?.[name] === undefined) {
        delete element.dataset[name];
      } else {
        element.dataset[name] = about[name];
      }
    }
  }

  // Says on each drawn mark what it stands for, so that following needs no redrawing, which is slow.
  function markAll(plot) {
    for (const drawn of plot.querySelectorAll(".trace")) {
      const trace = drawn.__data__?.[0]?.trace;
      mark(drawn, trace?.meta);
      for (const point of drawn.querySelectorAll(".point, .textpoint")) {
        mark(point, trace?.customdata?.[point.__data__?.i]);
      }
    }
    for (const drawn of plot.querySelectorAll(".sankey-link, .sankey-node")) {
      mark(drawn, (drawn.__data__.link ?? drawn.__data__.node).customdata);
    }
    evenhand.light();
  }

  function openInExplore(view, audit) {
    window.scrollTo(0, 0);
    if (audit && !evenhand.isOpen(audit)) {
      // Another audit has other attributes, so none of this view carries over.
      evenhand.go(`?${new URLSearchParams({ audit, ...view })}`);
    } else {
      evenhand.change({ ...view, tab: null });
    }
  }

  // A point's `customdata`, or its trace's `meta`, says what a click on it does.
  function clicked({ points }) {
    const [point] = points ?? [];
    const { open, audit, set, ...about } = { ...point?.data?.meta, ...point?.customdata };
    if (open) {
      openInExplore(open, audit);
    } else if (set) {
      evenhand.change(set);
    } else {
      evenhand.follow(about);
    }
  }

  // Plotly finds only a line's points, but a reader clicks anywhere along it.
  function lineNear(plot, { clientX, clientY }) {
    let nearest = { distance: REACH };
    for (const line of plot.querySelectorAll(".trace .js-line")) {
      const toWindow = line.getScreenCTM();
      const length = line.getTotalLength();
      for (let along = 0; along <= length; along += REACH / 2) {
        const { x, y } = line.getPointAtLength(along).matrixTransform(toWindow);
        const distance = Math.hypot(x - clientX, y - clientY);
        const about = line.closest(".trace").dataset;
        if (distance < nearest.distance && Object.keys(about).length) nearest = { distance, about };
      }
    }
    return nearest.about;
  }

  function takeClicks(plot) {
    let wasOnAPoint = false;
    plot.addEventListener("pointerdown", () => (wasOnAPoint = false));
    plot.on("plotly_click", (click) => {
      wasOnAPoint = true;
      clicked(click);
    });
    plot.addEventListener("click", (event) => {
      const about = wasOnAPoint ? null : lineNear(plot, event);
      wasOnAPoint = true; // Plotly sends a click of its own as well as the browser's
      if (about) evenhand.follow(about);
    });
  }

  async function drawFigure(plot, figure) {
    const Plotly = await loadPlotly();
    const written = JSON.stringify(figure);
    if (!plot.isConnected || plot.drawnFigure === written) return;
    const isNew = plot.drawnFigure === undefined;
    plot.drawnFigure = written;
    plot.style.height = `${figure.layout.height}px`;
    await Plotly.react(plot, figure.data, figure.layout, figure.config);
    markAll(plot);
    if (!isNew) return;
    takeClicks(plot);
    plot.on("plotly_afterplot", () => markAll(plot));
    // A card can change its width while the window does not.
    const watcher = new ResizeObserver(() => {
      if (!plot.isConnected) {
        watcher.disconnect();
        Plotly.purge(plot);
      } else if (plot.clientWidth && plot.clientWidth !== plot._fullLayout.width) {
        Plotly.relayout(plot, { width: plot.clientWidth });
      }
    });
    watcher.observe(plot);
  }

  evenhand.drawFigure = drawFigure;
})();
