// A click on a funnel's stage selects it, and one on a cell follows the cell's group too.
(() => {
  const { change, on, parameters } = window.dash_clientside.evenhand;
  const findings = () => document.querySelector("#funnel-findings");
  const groupsAsked = () => String([...parameters()].filter(([name]) => !["stage", "group"].includes(name)));
  let heldFor; // the groups for which the findings' card keeps its height
  let revealed; // the stage that was last scrolled into sight

  // A link may spell a stage in another case. The marks of the whole have an empty stage.
  const isSelected = (stage) => (parameters().get("stage") ?? "").toLowerCase() === stage.toLowerCase();

  document.addEventListener("click", ({ target, detail }) => {
    const about = target.closest(".funnel [data-stage]")?.dataset;
    if (!about || detail > 1) return; // a double click selects once
    const { stage, ofGroup } = about;
    const letsGo = isSelected(stage) && (ofGroup === undefined || ofGroup === parameters().get("group"));
    const changes = { stage: letsGo || stage === "" ? null : stage };
    if (ofGroup !== undefined) changes.group = letsGo ? null : ofGroup;
    revealed = changes.stage ?? document.querySelector(".funnel th[data-leads]")?.dataset.stage; // so nothing scrolls
    change(changes);
    holdStill();
  });

  // ---- The findings above change with the stage, and the chart must not slide from under the pointer

  let atTheClick;

  function holdStill() {
    atTheClick = { height: findings().offsetHeight, scrolled: window.scrollY };
    findings().style.minHeight = `${atTheClick.height}px`;
    heldFor = groupsAsked();
  }

  on("lit", () => {
    if (!atTheClick || findings()?.hasAttribute("aria-busy")) return;
    const { height, scrolled } = atTheClick;
    atTheClick = undefined;
    if (findings() && window.scrollY === scrolled) window.scrollBy(0, findings().offsetHeight - height);
  });

  on("changed", () => groupsAsked() !== heldFor && findings()?.style.removeProperty("min-height"));

  // ---- Stages that do not all fit

  function fitWholeColumns(body) {
    const card = body.parentElement;
    if (!card) return; // the page has been left
    const pixels = (name) => parseFloat(getComputedStyle(card).getPropertyValue(name));
    const room = body.clientWidth - pixels("--names");
    card.style.setProperty("--fitted", `${room / Math.max(Math.floor(room / pixels("--column")), 1)}px`);
    card.toggleAttribute("data-scrolls", body.scrollWidth > body.clientWidth + 1);
    card.toggleAttribute("data-scrolls-down", body.scrollHeight > body.clientHeight + 1);
  }

  // Brings the stage that matters into sight, once.
  function reveal(body) {
    const selected = body.querySelector("th.selected");
    if (!isSelected(selected?.dataset.stage ?? "")) return; // the chart is still that of the last view
    const heading = selected ?? body.querySelector("th[data-leads]");
    if (!heading || heading.dataset.stage === revealed) return;
    revealed = heading.dataset.stage;
    const headings = heading.parentElement;
    const whole = headings.querySelector(".whole");
    const from = headings.firstElementChild.getBoundingClientRect().right;
    const to = Math.min(body.getBoundingClientRect().right, whole?.getBoundingClientRect().left ?? Infinity);
    const { left, right } = heading.getBoundingClientRect();
    if (left < from - 1 || right > to + 1) body.scrollLeft += left - from;
  }

  const resizes = new ResizeObserver(([{ target }]) => requestAnimationFrame(() => fitWholeColumns(target)));

  on("lit", () => {
    const body = document.querySelector("#funnel > .body");
    if (!body) return;
    resizes.observe(body);
    fitWholeColumns(body);
    reveal(body);
  });
  on("leaving", () => {
    resizes.disconnect();
    revealed = undefined;
    atTheClick = undefined;
  });
})();
