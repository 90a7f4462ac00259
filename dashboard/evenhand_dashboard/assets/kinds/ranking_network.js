// The network: all the links of the node that is pointed at or followed, and the way to that node's sources.
(() => {
  const { change, drawAgain, on, parameters } = window.dash_clientside.evenhand;

  // The server draws only the strongest links, and lists all of a node's partners by their places.
  function showLinks() {
    const picture = document.querySelector("#network .of-nodes");
    if (!picture) return;
    const vertices = [...picture.querySelectorAll(".vertex")];
    const centre = picture.querySelector(".vertex.hovered") ?? picture.querySelector(".vertex.followed");
    const places = centre?.dataset.partners.split(" ").filter(Boolean) ?? [];
    const partners = places.map((place) => vertices[place]);
    const spokes = partners.map((partner) => `M${centre.dataset.place}L${partner.dataset.place}`);
    picture.querySelector(".spokes").setAttribute("d", spokes.join(""));
    for (const vertex of vertices) vertex.classList.toggle("partner", partners.includes(vertex));
  }

  // Only the picture of one node depends on which is followed, so only that one asks the server.
  let followed;
  function drawSourcesOfAnother() {
    const now = parameters();
    const isAnother = now.get("node") !== followed;
    followed = now.get("node");
    const card = document.querySelector("#network");
    if (!card || !isAnother || now.get("picture") !== "sources") return;
    card.setAttribute("aria-busy", "true");
    drawAgain(["network"]);
  }

  document.addEventListener("pointerover", showLinks);
  document.addEventListener("click", ({ target }) => {
    if (target.closest("#network .to-sources")) change({ picture: "sources" });
  });
  on("lit", () => {
    showLinks();
    document.querySelector("#network")?.toggleAttribute("data-follows-node", Boolean(parameters().get("node")));
  });
  on("opened", () => {
    followed = parameters().get("node");
  });
  on("changed", drawSourcesOfAnother);
})();
