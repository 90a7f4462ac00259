// How one query's candidates are followed.
(() => {
  const { addFollowing, addRules, marksOf } = window.dash_clientside.evenhand;

  addRules({ outdates: { query: ["candidate"] } });

  // Another view may open another query, and a candidate who is not drawn there must not fade all who are.
  function fades(now) {
    const followed = now.get("candidate");
    const isDrawn = followed && marksOf("candidate", followed).length > 0;
    return ({ dataset: { candidate } }) => isDrawn && candidate !== undefined && candidate !== followed;
  }

  addFollowing({ names: ["candidate"], fades });
})();
