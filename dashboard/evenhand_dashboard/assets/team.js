// Buttons that send or fetch something. Each says what it is for in a data attribute.
(() => {
  const setProps = (id, props) => window.dash_clientside.set_props(id, props);
  const state = () => window.dash_clientside.evenhand;
  const part = (type, props) => ({ namespace: "dash_html_components", type, props });
  const CLOSE = part("Button", { children: "Close", className: "plain", "data-close": "" });

  const say = (words, className) =>
    setProps("transfer", { children: words ? [part("P", { children: words, className }), CLOSE] : null });

  function token() {
    const name = JSON.parse(document.querySelector("#_dash-config").textContent).csrf_token_name;
    return document.cookie.match(new RegExp(`(?:^|; )${name}=([^;]*)`))?.[1] ?? "";
  }

  const post = (path, body) => fetch(path, { method: "POST", body, headers: { "X-CSRFToken": token() } });

  const boxesBeside = (button) =>
    Object.fromEntries(
      [...(button.closest(".prose")?.querySelectorAll("input, textarea") ?? [])].map((box) => [
        box.name || box.id,
        box.type === "checkbox" ? Number(box.checked) : box.value,
      ]),
    );

  // The view, with the query as it stands in the editor.
  function link() {
    const parameters = new URLSearchParams(location.search);
    const editor = document.querySelector("#editor");
    editor ? parameters.set("sql", editor.value) : parameters.delete("sql");
    return `?${parameters}`;
  }

  async function download(button, request) {
    button.disabled = true;
    say("Preparing the download…");
    try {
      const response = await request();
      if (!response.ok) return say(await response.text(), "failure");
      const anchor = document.createElement("a");
      anchor.href = URL.createObjectURL(await response.blob());
      anchor.download = response.headers.get("Content-Disposition").match(/filename="?([^";]+)/)[1];
      anchor.click();
      setTimeout(() => URL.revokeObjectURL(anchor.href), 60_000);
      const cut = response.headers.get("X-Cut-Short");
      say(cut && `The download was cut short. ${cut}`, "warning");
    } catch {
      say("The download failed. Try again.", "failure");
    } finally {
      button.disabled = false;
    }
  }

  function uploaded({ id, name, choices }, field) {
    if (!field) state().visit(`?page=data&file=${id}`);
    say(`Kept as ${name}.`);
    if (!field) return;
    for (const button of document.querySelectorAll("[data-upload]")) {
      const box = { field: button.dataset.upload, part: "file" };
      if (box.field !== field) {
        setProps(box, { data: choices });
        continue;
      }
      const { value } = window.dash_component_api.getLayout(box).props;
      setProps(box, { data: choices, value: Array.isArray(value) ? [...new Set([...value, id])] : id });
    }
  }

  // As the request's own body, since Dash's upload would hold the file in memory several times over.
  function upload(file, { upload: field, most }) {
    if (file.size > most) return say(`${file.name} is over ${most / 1e6} MB. Pack it with gzip, or save it as Parquet.`, "failure");
    const request = new XMLHttpRequest();
    request.open("POST", `upload?${new URLSearchParams({ name: file.name })}`);
    request.setRequestHeader("X-CSRFToken", token());
    request.setRequestHeader("Content-Type", "application/octet-stream");
    request.upload.onprogress = ({ loaded, total }) => say(`Sending ${file.name}: ${Math.floor((100 * loaded) / total)}%`);
    request.onerror = () => say(`${file.name} could not be sent. Try again.`, "failure");
    request.onload = () => {
      if (request.status === 401) return location.reload();
      if (request.status === 200) return uploaded(JSON.parse(request.responseText), field);
      say(request.status === 413 ? `${file.name} is larger than this server or its proxy takes.` : request.responseText, "failure");
    };
    request.send(file);
  }

  function runQuery() {
    const sql = document.querySelector("#editor").value;
    if (sql === new URLSearchParams(location.search).get("sql")) setProps("asked", { data: performance.now() });
    else state().change({ sql });
  }

  const BUTTONS = {
    action(button) {
      if (button.dataset.action === "save" && document.querySelector("#editor")) history.replaceState(null, "", link());
      setProps("action", { data: { ...button.dataset, ...boxesBeside(button), link: link(), at: performance.now() } });
    },
    close: (button) => setProps(button.closest(".notice").id, { children: null }),
    async copy() {
      const address = new URL(link(), location).href;
      try {
        await navigator.clipboard.writeText(address);
        say("The link is copied.");
      } catch {
        say(`Copy this link: ${address}`); // without https a page has no clipboard
      }
    },
    leave: () => post("sign-out").then(() => location.assign("sign-in")),
    report: (button) =>
      download(button, () => fetch(`report.${button.dataset.report}${link()}&${new URLSearchParams(boxesBeside(button))}`)),
    sql: (button) => (button.dataset.sql === "grid" ? runQuery() : download(button, () => post(`query.${button.dataset.sql}`, link()))),
    upload(button) {
      const chooser = Object.assign(document.createElement("input"), { type: "file" });
      chooser.onchange = () => upload(chooser.files[0], button.dataset);
      chooser.click();
    },
  };

  document.addEventListener("click", (event) => {
    const button = event.target.closest("button");
    const purpose = button && Object.keys(BUTTONS).find((name) => name in button.dataset);
    if (purpose) BUTTONS[purpose](button);
  });
  document.addEventListener("keydown", (event) => {
    if (event.target.name === "title" && event.key === "Enter") event.target.closest(".prose").querySelector("[data-action]").click();
    if (event.target.id === "editor" && event.key === "Enter" && (event.ctrlKey || event.metaKey)) runQuery();
  });
})();
