// Search's Stop, and the rows of its tables. pages/searching.py reads `stopped`.
(() => {
  const { amend } = window.dash_clientside.evenhand;

  document.addEventListener("click", ({ target, detail }) => {
    if (detail > 1) return; // Stop becomes Start again, under the same pointer
    const button = target.closest("[data-stopped]");
    if (button) amend({ stopped: button.dataset.stopped || null });
    const isSelectingText = !getSelection().isCollapsed;
    if (isSelectingText || target.closest("a, details")) return;
    target.closest(".listings tbody tr")?.querySelector("a").click();
  });
})();
