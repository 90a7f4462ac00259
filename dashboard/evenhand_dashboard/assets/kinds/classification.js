// How the threshold's controls change the address. Dash loads this folder after state.js.
(() => {
  const { addRules, stopAt } = window.dash_clientside.evenhand;

  addRules({
    outdates: { model: ["threshold"] },
    translate: { threshold_slider: (place) => ({ threshold: stopAt("threshold_slider", place) }) },
  });
})();
