// Buttons that send or fetch something. Each says what it is for in a data attribute.
(() => {
  const setProps = (id, props) => window.dash_clientside.set_props(id, props);
  const state = () => window.dash_clientside.evenhand;
  const { post } = state();
  const editor = () => document.querySelector("#editor");
  const component = (type, props) => ({ namespace: "dash_html_components", type, props });
  const CLOSE = component("Button", { children: "Close", className: "plain", "data-close": "" });
  const ONCE = ".primary, .secondary, button.plain, button.help"; // what a double click must press once
  const REPEAT_MILLISECONDS = 2000;

  function showNotice(words, className) {
    setProps("transfer", { children: [component("P", { children: words, className }), CLOSE] });
  }

  const showFailure = (words) => showNotice(words, "failure");
  const clearNotice = () => setProps("transfer", { children: null });

  // The values of the boxes in a button's menu, by name.
  function boxesBeside(button) {
    const values = {};
    for (const box of button.closest(".prose")?.querySelectorAll("input, textarea") ?? []) {
      values[box.name] = box.value;
    }
    return values;
  }

  // The view. A query is part of it only on its own tab, and a draft of one never is.
  function currentLink() {
    const parameters = new URLSearchParams(location.search);
    if (!editor()) parameters.delete("sql");
    return `?${parameters}`;
  }

  // Resolves to the file's name.
  async function saveFile(response) {
    const anchor = document.createElement("a");
    anchor.href = URL.createObjectURL(await response.blob());
    anchor.download = response.headers.get("Content-Disposition").match(/filename="?([^";]+)/)[1];
    anchor.click();
    setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
    return anchor.download;
  }

  const downloading = new Set(); // their buttons, which are not disabled, as that would take the focus away

  async function download(button, request) {
    if (downloading.has(button)) return;
    downloading.add(button);
    showNotice("Preparing the download…");
    try {
      const response = await request();
      if (!response.ok) {
        showFailure(await response.text());
        return;
      }
      await saveFile(response);
      const cut = response.headers.get("X-Cut-Short");
      if (cut) {
        showNotice(`The download was cut short. ${cut}`, "warning");
      } else {
        clearNotice();
      }
    } catch {
      showFailure("The download failed. Try again.");
    } finally {
      downloading.delete(button);
    }
  }

  async function upload(file, maxBytes) {
    try {
      const kept = await state().upload(file, maxBytes, showNotice);
      state().visit(`?page=data&file=${kept.id}`);
      showNotice(`Kept as ${kept.name}.`);
    } catch (error) {
      showFailure(error.message);
    }
  }

  // ---- Actions, which pages/team/actions.py does

  const sending = new Set();
  let lastDone = {}; // a button stays on the page for a moment after what it asked for is done

  function showOutcome({ words, undo, failed }) {
    const children = [component("P", { children: words, className: failed ? "failure" : "" })];
    if (undo) {
      const restores = { "data-action": "restore", "data-kind": undo.kind, "data-key": undo.key };
      children.push(component("Button", { children: "Undo", className: "plain", ...restores }));
    }
    setProps("notice", { children: words ? [...children, CLOSE] : null });
  }

  async function outcomeOf(body) {
    try {
      const response = await post("action", body);
      return response.ok ? await response.json() : { words: await response.text(), failed: true };
    } catch {
      return { words: "The server did not answer. Reload the page to see whether that was done.", failed: true };
    }
  }

  async function act(sent) {
    const body = new URLSearchParams(sent);
    const key = String(body);
    const wasJustDone = lastDone.key === key && performance.now() - lastDone.at < REPEAT_MILLISECONDS;
    if (sending.has(key) || wasJustDone) return;
    sending.add(key);
    document.querySelector("#notices").setAttribute("aria-busy", "true");
    const outcome = await outcomeOf(body);
    showOutcome(outcome);
    if (!outcome.failed) {
      lastDone = { key, at: performance.now() };
      state().reopen();
    }
    sending.delete(key);
    if (!sending.size) document.querySelector("#notices").removeAttribute("aria-busy");
  }

  function save(button) {
    const title = button.closest(".prose").querySelector("[name=title]");
    if (!title.reportValidity()) return;
    if (editor() && editor().value !== new URLSearchParams(location.search).get("sql")) state().runQuery();
    act({ action: "save", ...boxesBeside(button), link: currentLink() });
  }

  const BUTTONS = {
    action(button) {
      const { action, kind, key } = button.dataset;
      if (action === "save") {
        save(button);
      } else {
        act({ action, kind, key });
      }
    },
    close(button) {
      setProps(button.closest(".notice").id, { children: null });
    },
    async copy() {
      const address = new URL(currentLink(), location).href;
      try {
        await navigator.clipboard.writeText(address);
        showNotice("The link is copied.");
      } catch {
        showNotice(`Copy this link: ${address}`); // without https a page has no clipboard
      }
    },
    async leave() {
      state().forgetDrafts();
      await post("sign-out");
      location.assign("sign-in");
    },
    sql(button) {
      if (button.dataset.sql === "grid") {
        state().runQuery();
      } else {
        const query = state().changed({ sql: editor().value });
        download(button, () => post(`query.${button.dataset.sql}`, query));
      }
    },
    upload(button) {
      const chooser = document.createElement("input");
      chooser.type = "file";
      chooser.onchange = () => upload(chooser.files[0], Number(button.dataset.limit));
      chooser.click();
    },
  };

  // The later clicks of a double click go nowhere, even if another button has come under the pointer by then.
  window.addEventListener(
    "click",
    (event) => {
      if (event.detail < 2 || !event.target.closest(ONCE)) return;
      event.preventDefault();
      event.stopImmediatePropagation();
    },
    { capture: true },
  );
  document.addEventListener("click", (event) => {
    const button = event.target.closest("button");
    if (!button) return;
    const purpose = Object.keys(BUTTONS).find((name) => name in button.dataset);
    if (purpose) BUTTONS[purpose](button);
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    if (event.repeat && event.target.closest(ONCE)) event.preventDefault(); // the key is held down
    if (event.target.name === "title") event.target.closest(".prose")?.querySelector("[data-action]")?.click();
  });

  Object.assign(state(), { saveFile });
})();
