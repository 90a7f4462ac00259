// The Report dialog. pages/report_dialog.py describes it, and pages/reporting.py answers.
(() => {
  const evenhand = window.dash_clientside.evenhand;
  const { fill, on, parameters, post } = evenhand;
  const openDialog = () => document.querySelector("#report");

  // ---- What was typed and chosen. It stays in this tab of the browser, and out of the address.

  const draftKey = () => `evenhand report ${location.pathname} ${parameters().get("audit").split("@")[0].toLowerCase()}`;

  function keepDraft(form) {
    const draft = JSON.stringify(Object.fromEntries(new FormData(form)));
    evenhand.withStorage((storage) => storage.setItem(draftKey(), draft));
  }

  function showDraft(form) {
    const draft = evenhand.withStorage((storage) => JSON.parse(storage.getItem(draftKey())));
    if (!draft) return;
    for (const box of form.querySelectorAll("[name]")) {
      if (box.type === "checkbox") {
        box.checked = box.name in draft;
      } else if (box.type === "radio") {
        if (box.value === draft[box.name]) box.checked = true;
      } else if (box.name in draft) {
        box.value = draft[box.name];
      }
    }
  }

  // ---- The dialog

  function showTheTemplatesBoxes(form) {
    const template = new FormData(form).get("template");
    for (const box of form.querySelectorAll("[data-template]")) box.hidden = box.dataset.template !== template;
  }

  function say(dialog, { failure = "", status = "" }) {
    dialog.querySelector("[role=alert]").textContent = failure;
    dialog.querySelector("[role=status]").textContent = status;
  }

  // The view, with what the boxes that are in sight say.
  function requestOf(form) {
    const request = evenhand.changed({ sql: null });
    for (const box of form.querySelectorAll("[name]")) request.delete(box.name);
    for (const [name, value] of new FormData(form)) {
      if (!form.querySelector(`[name="${name}"]`).closest("[hidden]")) request.set(name, value);
    }
    return request;
  }

  async function download(dialog, suffix) {
    if (dialog.hasAttribute("data-busy")) return; // its buttons are not disabled, as that would take the focus away
    dialog.toggleAttribute("data-busy", true);
    say(dialog, { status: "Writing the report…" });
    try {
      const response = await post(`report.${suffix}`, requestOf(dialog.querySelector("form")));
      if (response.ok) {
        say(dialog, { status: `Downloaded as ${await evenhand.saveFile(response)}.` });
      } else {
        say(dialog, { failure: await response.text() });
      }
    } catch {
      say(dialog, { failure: "The download failed. Try again." });
    } finally {
      dialog.toggleAttribute("data-busy", false);
    }
  }

  function open(button) {
    const dialog = document.createElement("dialog");
    dialog.id = "report";
    dialog.setAttribute("aria-labelledby", "report-title");
    fill(dialog, JSON.parse(button.dataset.dialog));
    const form = dialog.querySelector("form");
    showDraft(form);
    showTheTemplatesBoxes(form);
    form.addEventListener("submit", (event) => event.preventDefault());
    form.addEventListener("input", () => {
      showTheTemplatesBoxes(form);
      keepDraft(form);
      if (!dialog.hasAttribute("data-busy")) say(dialog, {});
    });
    dialog.addEventListener("click", ({ target }) => {
      if (target.dataset.form) download(dialog, target.dataset.form);
      if ("dismiss" in target.dataset) dialog.close();
    });
    dialog.addEventListener("close", () => dialog.remove());
    document.body.append(dialog);
    dialog.showModal();
  }

  document.addEventListener("click", ({ target }) => {
    const button = target.closest("button[data-dialog]");
    if (button) open(button);
  });
  on("leaving", () => openDialog()?.close());
})();
