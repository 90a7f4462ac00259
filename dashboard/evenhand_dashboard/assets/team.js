// Buttons that send or fetch something. Each says what it is for in a data attribute.
(() => {
  const setProps = (id, props) => window.dash_clientside.set_props(id, props);
  const state = () => window.dash_clientside.evenhand;
  const editor = () => document.querySelector("#editor");
  const component = (type, props) => ({ namespace: "dash_html_components", type, props });
  const CLOSE = component("Button", { children: "Close", className: "plain", "data-close": "" });

  function showNotice(words, className) {
    setProps("transfer", { children: [component("P", { children: words, className }), CLOSE] });
  }

  const showFailure = (words) => showNotice(words, "failure");
  const clearNotice = () => setProps("transfer", { children: null });

  function csrfToken() {
    const name = JSON.parse(document.querySelector("#_dash-config").textContent).csrf_token_name;
    return document.cookie.match(new RegExp(`(?:^|; )${name}=([^;]*)`))?.[1] ?? "";
  }

  const post = (path, body) => fetch(path, { method: "POST", body, headers: { "X-CSRFToken": csrfToken() } });

  // The values of the boxes in a button's menu, by name.
  function boxesBeside(button) {
    const values = {};
    for (const box of button.closest(".prose")?.querySelectorAll("input, textarea") ?? []) {
      values[box.name || box.id] = box.type === "checkbox" ? Number(box.checked) : box.value;
    }
    return values;
  }

  // The view, with the query as it stands in the editor.
  function currentLink() {
    const parameters = new URLSearchParams(location.search);
    if (editor()) {
      parameters.set("sql", editor().value);
    } else {
      parameters.delete("sql");
    }
    return `?${parameters}`;
  }

  async function saveFile(response) {
    const anchor = document.createElement("a");
    anchor.href = URL.createObjectURL(await response.blob());
    anchor.download = response.headers.get("Content-Disposition").match(/filename="?([^";]+)/)[1];
    anchor.click();
    setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
  }

  async function download(button, request) {
    button.disabled = true;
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
      button.disabled = false;
    }
  }

  // Offers a new upload in each of a form's boxes for files, and chooses it in the box of `field`.
  function offerUpload({ id, choices }, field) {
    for (const button of document.querySelectorAll("[data-upload]")) {
      const box = { field: button.dataset.upload, part: "file" };
      const props = { data: choices };
      if (box.field === field) {
        const chosen = window.dash_component_api.getLayout(box).props.value;
        props.value = Array.isArray(chosen) ? [...new Set([...chosen, id])] : id;
      }
      setProps(box, props);
    }
  }

  function uploadEnded(request, file, field) {
    if (request.status === 401) {
      location.reload();
    } else if (request.status === 413) {
      showFailure(`${file.name} is larger than this server or its proxy takes.`);
    } else if (request.status !== 200) {
      showFailure(request.responseText);
    } else {
      const kept = JSON.parse(request.responseText);
      if (field) {
        offerUpload(kept, field);
      } else {
        state().visit(`?page=data&file=${kept.id}`);
      }
      showNotice(`Kept as ${kept.name}.`);
    }
  }

  // Sends a file as the request's own body, since Dash's upload would hold it in memory several times over.
  function upload(file, field, maxBytes) {
    if (file.size > maxBytes) {
      showFailure(`${file.name} is over ${maxBytes / 1e6} MB. Pack it with gzip, or save it as Parquet.`);
      return;
    }
    const request = new XMLHttpRequest();
    request.open("POST", `upload?${new URLSearchParams({ name: file.name })}`);
    request.setRequestHeader("X-CSRFToken", csrfToken());
    request.setRequestHeader("Content-Type", "application/octet-stream");
    request.upload.onprogress = ({ loaded, total }) => {
      showNotice(`Sending ${file.name}: ${Math.floor((100 * loaded) / total)}%`);
    };
    request.onerror = () => showFailure(`${file.name} could not be sent. Try again.`);
    request.onload = () => uploadEnded(request, file, field);
    request.send(file);
  }

  function runQuery() {
    const sql = editor().value;
    if (sql === new URLSearchParams(location.search).get("sql")) {
      setProps("asked", { data: performance.now() }); // the address would not change, so nothing else would run it
    } else {
      state().change({ sql });
    }
  }

  const BUTTONS = {
    action(button) {
      if (button.dataset.action === "save" && editor()) history.replaceState(null, "", currentLink());
      const sent = { ...button.dataset, ...boxesBeside(button), link: currentLink(), at: performance.now() };
      setProps("action", { data: sent });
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
      await post("sign-out");
      location.assign("sign-in");
    },
    report(button) {
      const options = new URLSearchParams(boxesBeside(button));
      download(button, () => fetch(`report.${button.dataset.report}${currentLink()}&${options}`));
    },
    sql(button) {
      if (button.dataset.sql === "grid") {
        runQuery();
      } else {
        download(button, () => post(`query.${button.dataset.sql}`, currentLink()));
      }
    },
    upload(button) {
      const chooser = document.createElement("input");
      chooser.type = "file";
      chooser.onchange = () => upload(chooser.files[0], button.dataset.upload, Number(button.dataset.limit));
      chooser.click();
    },
  };

  document.addEventListener("click", (event) => {
    const button = event.target.closest("button");
    if (!button) return;
    const purpose = Object.keys(BUTTONS).find((name) => name in button.dataset);
    if (purpose) BUTTONS[purpose](button);
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    if (event.target.name === "title") event.target.closest(".prose").querySelector("[data-action]").click();
    if (event.target.id === "editor" && (event.ctrlKey || event.metaKey)) runQuery();
  });
})();
