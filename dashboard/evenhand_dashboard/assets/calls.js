// Requests that change something on the server, which auth/guard.py takes only with the page's token.
(() => {
  function csrfToken() {
    const name = JSON.parse(document.querySelector("#_dash-config").textContent).csrf_token_name;
    return document.cookie.match(new RegExp(`(?:^|; )${name}=([^;]*)`))?.[1] ?? "";
  }

  const post = (path, body) => fetch(path, { method: "POST", body, headers: { "X-CSRFToken": csrfToken() } });

  // Resolves to the upload's id and name. The file is the request's own body, so that the server need not hold it.
  function upload(file, maxBytes, say) {
    return new Promise((resolve, reject) => {
      if (file.size > maxBytes) {
        reject(new Error(`${file.name} is over ${maxBytes / 1e6} MB. Pack it with gzip, or save it as Parquet.`));
        return;
      }
      const request = new XMLHttpRequest();
      request.open("POST", `upload?${new URLSearchParams({ name: file.name })}`);
      request.setRequestHeader("X-CSRFToken", csrfToken());
      request.setRequestHeader("Content-Type", "application/octet-stream");
      request.upload.onprogress = ({ loaded, total }) => say(`Sending ${file.name}: ${Math.floor((100 * loaded) / total)}%`);
      request.onerror = () => reject(new Error(`${file.name} could not be sent. If it is a folder, choose a file in it.`));
      request.onload = () => {
        if (request.status === 200) resolve(JSON.parse(request.responseText));
        else if (request.status === 401) location.reload();
        else if (request.status === 413) reject(new Error(`${file.name} is larger than this server or its proxy takes.`));
        else reject(new Error(request.responseText));
      };
      request.send(file);
    });
  }

  Object.assign(window.dash_clientside.evenhand, { post, upload });
})();
