// How the threshold's controls change the address.
(() => {
  const { addRules, stopAt } = window.dash_clientside.evenhand;

  addRules({
    outdates: { model: ["threshold"] },
    translate: { threshold_slider: (place) => ({ threshold: stopAt("threshold_slider", place) }) },
  });
})();
