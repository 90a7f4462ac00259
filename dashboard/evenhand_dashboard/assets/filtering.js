// Tells the filter's editor, pages/filtering.py, when the values that it offers or their counts may be others.
(() => {
  const evenhand = window.dash_clientside.evenhand;

  function filterOffer(attribute, query, before) {
    const now = new URLSearchParams(query);
    const isItsOwn = (rule) => rule.startsWith(attribute) && /^\s*[=!<>]/.test(rule.slice(attribute.length));
    let offer = "";
    if (attribute) {
      const others = now.getAll("where").filter((rule) => !isItsOwn(rule));
      offer = JSON.stringify([attribute, others, evenhand.groupingRules(query)]);
    }
    return offer === before ? window.dash_clientside.no_update : offer;
  }

  evenhand.filterOffer = filterOffer;
})();
