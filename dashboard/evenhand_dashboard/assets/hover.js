// Rings the hovered node in every figure that shows it. An overlay, since restyling a figure is slow.
(() => {
  // Draws a ring round one point of a trace. Plotly has no public way to turn data into pixels.
  function ring(plot, trace, index) {
    const layout = plot._fullLayout;
    const xaxis = layout[`xaxis${(trace.xaxis ?? "x").slice(1)}`];
    const mark = document.createElement("div");
    mark.className = "ring";
    mark.style.left = `${xaxis._offset + xaxis.l2p(trace.x[index])}px`;
    mark.style.top = `${layout.yaxis._offset + layout.yaxis.l2p(trace.y[index])}px`;
    plot.querySelector(".svg-container").append(mark);
  }

  function pointHovered(hovers) {
    document.querySelectorAll(".ring").forEach((mark) => mark.remove());
    const node = hovers.map((hover) => hover?.points?.[0]?.customdata?.node).find((id) => id !== undefined);
    if (node === undefined) return;
    for (const plot of document.querySelectorAll(".js-plotly-plot")) {
      for (const trace of plot.data ?? []) {
        const index = (trace.customdata ?? []).findIndex((point) => point.node === node);
        if (index >= 0) ring(plot, trace, index);
      }
    }
  }

  window.dash_clientside ??= {};
  window.dash_clientside.evenhand = { ...window.dash_clientside.evenhand, pointHovered };
})();
