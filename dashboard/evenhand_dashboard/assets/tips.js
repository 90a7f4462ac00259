// The tooltip of any element that has `data-tip`. Its first line is its heading.
(() => {
  const GAP = 14;

  function showTip({ target, clientX, clientY }) {
    const tip = document.querySelector("#tip");
    if (!tip) return;
    const lines = target.closest?.("[data-tip]")?.dataset.tip.split("\n") ?? [];
    window.dash_clientside.evenhand.fill(tip, lines.map((line) => ["p", {}, [line]]));
    if (!lines.length) return;
    const { width, height } = tip.getBoundingClientRect();
    const left = Math.min(clientX + GAP, document.documentElement.clientWidth - width - 4);
    const fitsBelow = clientY + GAP + height < window.innerHeight;
    const top = fitsBelow ? clientY + GAP : clientY - GAP - height;
    tip.style.translate = `${Math.max(left, 0)}px ${top}px`;
  }

  const hideTip = () => document.querySelector("#tip")?.replaceChildren();

  document.addEventListener("pointermove", showTip);
  document.addEventListener("scroll", hideTip, true);
  document.addEventListener("keydown", hideTip);
  window.dash_clientside.evenhand.on("leaving", hideTip);
})();
