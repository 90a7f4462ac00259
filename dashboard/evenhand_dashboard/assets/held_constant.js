// The card of controls, which pages/held_constant.py draws. Its list names the attributes, and a row under
// that says how each number is taken. Together they make the link's `controls` and `categorical`.
(() => {
  const { addRules, change, parameters, shownBy } = window.dash_clientside.evenhand;
  const choosers = () => [...document.querySelectorAll("select[data-treats]")];

  function changesFor(names) {
    const changes = { controls: [], categorical: [] };
    for (const name of names) {
      const way = choosers().find((chooser) => chooser.dataset.treats === name)?.selectedOptions[0].dataset;
      changes.controls.push(...(way ? JSON.parse(way.terms) : [name]));
      const isCategorical = way ? "categorical" in way : parameters().getAll("categorical").includes(name);
      if (isCategorical) changes.categorical.push(name);
    }
    if (!names.length) changes.log = null;
    return changes;
  }

  document.addEventListener("change", ({ target }) => {
    if (target.matches("select[data-treats]")) change(changesFor(shownBy("controls")));
    if (target.matches("input[data-log]")) change({ log: target.checked ? "1" : null });
  });
  document.addEventListener("click", ({ target }) => {
    if (!target.closest("[data-chooses]")) return;
    const box = document.querySelector("#control-choice .mantine-MultiSelect-inputField");
    box.scrollIntoView({ block: "center" });
    box.focus();
    box.click();
  });
  addRules({ translate: { controls: changesFor } });
})();
