// Keeps the rows of pages/model_rules.py and the address's `require` in step.
(() => {
  const { addRules, change, on, parameters } = window.dash_clientside.evenhand;

  // Other tabs show the sidebar's model, and must not say that they follow another.
  addRules({ outdates: { tab: ["chosen"] } });

  const rules = () => parameters().getAll("require").filter(Boolean);
  const setRules = (texts) => change({ require: [...new Set(texts)] });
  const boxOf = (row, name) => row.querySelector(`[data-part="${name}"]`);

  // The number that was typed, with or without its unit, or NaN.
  function limitIn(box) {
    const unit = "percentage" in box.dataset ? /\s*(%|points?)$/i : /$/;
    let text = box.value.trim().replace("−", "-").replace(unit, "");
    if (/^[1-9]\d{0,2}(,\d{3})+$/.test(text)) text = text.replaceAll(",", "");
    return /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(text) ? Number(text) : NaN;
  }

  function whyNot(box) {
    const limit = limitIn(box);
    if (!Number.isFinite(limit)) return "Give a number as it is shown, such as 5 or 0.8.";
    if ("percentage" in box.dataset && Math.abs(limit) > 100) return "Give a number up to 100.";
    return "";
  }

  function sayWhyNot(row, words) {
    row.querySelector(".why-not").textContent = words;
    boxOf(row, "limit").setAttribute("aria-invalid", Boolean(words));
  }

  // The rule that a row's controls make, or null if its limit cannot be used.
  function ruleIn(row) {
    const box = boxOf(row, "limit");
    sayWhyNot(row, whyNot(box));
    if (whyNot(box)) return null;
    const sign = boxOf(row, "sign").value;
    const cautiousEnd = sign.startsWith("<") ? "_high" : "_low";
    const end = boxOf(row, "cautious")?.checked ? cautiousEnd : "";
    return `${boxOf(row, "measure").value}${end}${sign}${limitIn(box)}${"percentage" in box.dataset ? "%" : ""}`;
  }

  document.addEventListener("change", ({ target }) => {
    const row = target.closest("[data-rule]");
    if (!row) return;
    // Another measure has other units, so it starts with a limit of its own.
    const rule = target.dataset.part === "measure" ? target.selectedOptions[0].dataset.startsAs : ruleIn(row);
    if (rule === null) return;
    if ("value" in target.dataset) target.dataset.value = target.value;
    const before = row.dataset.rule;
    row.dataset.rule = rule;
    setRules(rules().map((each) => (each === before ? rule : each)));
  });

  document.addEventListener("click", ({ target, detail }) => {
    if (detail > 1) return; // by the second click of two, the button may stand for another rule
    const added = target.closest("[data-adds-rule]")?.dataset.addsRule;
    if (added) setRules([...rules(), added]);
    if (!target.closest("[data-removes-rule]")) return;
    const removed = target.closest("[data-rule]").dataset.rule;
    document.querySelector("[data-adds-rule]")?.focus({ preventScroll: true });
    setRules(rules().filter((each) => each !== removed));
  });

  // Drawing sets attributes, which a box ignores once it has been used. What is being typed is left alone.
  on("lit", () => {
    for (const box of document.querySelectorAll("[data-rule] [data-value]")) {
      const isInHand = box === document.activeElement || box.getAttribute("aria-invalid") === "true";
      if (!isInHand || box.shown !== box.dataset.value) box.value = box.dataset.value;
      box.shown = box.dataset.value;
    }
  });
})();
