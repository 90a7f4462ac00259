// How a ranking's controls change the address, and how its nodes and clusters are followed.
(() => {
  const { addFollowing, addRules, amendAddress, change, on, parameters, stopAt } = window.dash_clientside.evenhand;
  const isOn = (now, name) => ["1", "true"].includes(now.get(name));

  addRules({
    outdates: { ranks: ["cluster"], model: ["cluster"], base: ["cluster"] },
    shownInBrowser: ["promoted", "demoted"],
    translate: {
      first: (rank, settings) => ({ ranks: `${rank}:${Math.max(rank, settings.last.number.shown)}` }),
      last: (rank, settings) => ({ ranks: `${Math.min(rank, settings.first.number.shown)}:${rank}` }),
      rank_slider: (places) => ({ ranks: places.map((place) => stopAt("rank_slider", place)).join(":") }),
      share: (typed) => ({ top: typed.trim().replace(/(\d)$/, "$1%") || null, ranks: null }),
      delta_slider: (place) => ({ delta: stopAt("delta_slider", place) }),
      node: (id) => ({ node: id.trim() || null, cluster: null }),
    },
    // Both set the selection, and the range wins.
    tidy(next) {
      if (next.getAll("ranks").some(Boolean)) next.delete("top");
    },
  });

  // The first release explained a node on the first tab, and its links say no other.
  if (location.hash === "#node-sources" && !parameters().has("tab")) amendAddress((next) => next.set("tab", "why"));

  // ---- Following

  // A link names a cluster by a column and any rank in it, as in "base:12".
  function followedBox(now) {
    const [column, rank] = (now.get("cluster") ?? "").split(":");
    const holdsRank = ({ dataset }) =>
      dataset.column === column && Number(dataset.first) <= rank && rank <= Number(dataset.last);
    return [...document.querySelectorAll("#rank-mapping .box")].find(holdsRank);
  }

  // The ids of the nodes that stay lit, or null if all do.
  function litNodes(now) {
    const members = [...(followedBox(now)?.querySelectorAll("[data-node]") ?? [])];
    if (members.length) return new Set(members.map((member) => member.dataset.node));
    return now.get("node") ? new Set([now.get("node")]) : null;
  }

  function fades(now) {
    const nodes = litNodes(now);
    const directions = ["promoted", "demoted"].filter((name) => isOn(now, name));
    return ({ dataset: { node, direction } }) => {
      if (nodes && node !== undefined && !nodes.has(node)) return true;
      return directions.length > 0 && direction !== undefined && !directions.includes(direction);
    };
  }

  function nodeClicked({ node, inCluster = null }) {
    const isFollowed = node === parameters().get("node");
    change(isFollowed ? { node: null, cluster: null } : { node, cluster: inCluster });
  }

  function clusterClicked({ cluster }) {
    const isFollowed = followedBox(parameters())?.dataset.box === cluster;
    change({ cluster: isFollowed ? null : cluster, node: null });
  }

  addFollowing({ names: ["node", "cluster"], fades, clicks: { node: nodeClicked, cluster: clusterClicked } });

  on("lit", () => {
    const mapping = document.querySelector("#rank-mapping .mapping");
    if (!mapping) return;
    const now = parameters();
    const followed = followedBox(now)?.dataset.box;
    mapping.classList.toggle("with-arrows", isOn(now, "promoted") || isOn(now, "demoted"));
    const fadesPart = fades(now);
    for (const part of mapping.querySelectorAll(".share [data-direction]")) part.classList.toggle("faded", fadesPart(part));
    for (const part of mapping.querySelectorAll("[data-box]")) {
      part.classList.toggle("outlined", part.dataset.box.split(" ").includes(followed));
    }
  });
})();
