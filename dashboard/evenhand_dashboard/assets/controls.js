// Keeps the controls and the address in step. `controls.Settings` in Python describes what each is sent.
(() => {
  const evenhand = window.dash_clientside.evenhand;
  const { change, inBrowser, on, parameters, setProps, translations } = evenhand;
  const areEqual = (first, second) => JSON.stringify(first) === JSON.stringify(second);

  const nameOf = (id) => id.control ?? id.switch;

  let controlIds = []; // of the open page
  let settings = {}; // what each control shows, by its name
  let settledDrawing; // the drawing of the page that `settings` were shown on

  // ---- From the address to the controls

  function show(name, props) {
    const id = controlIds.find((each) => nameOf(each) === name);
    if (id) setProps(id, props);
  }

  // A value that the server refused stays in its box, where it can be mended.
  function keepTypedValue(name, shown) {
    const typed = parameters().getAll(name).filter(Boolean);
    if (!typed.length || String(shown.value) === String(typed)) return;
    shown.value = Array.isArray(shown.value) ? typed : typed.at(-1);
  }

  function showSettings(received, drawing) {
    const before = settings;
    settledDrawing = drawing;
    settings = structuredClone(received);
    for (const [name, shown] of Object.entries(settings)) {
      if (shown.declared === "typed" || shown.error) keepTypedValue(name, shown);
      if (before[name]?.error) shown.error ??= null;
      // Setting a control that is already right would wipe what is being typed in it.
      const { stops, off, declared, number, ...props } = shown;
      const news = Object.entries(props).filter(([key, value]) => !areEqual(before[name]?.[key], value));
      if (news.length) show(name, Object.fromEntries(news));
    }
    showWhatTheBrowserKnows();
  }

  // The server is not asked about these, so their controls are set from the address.
  function showWhatTheBrowserKnows() {
    for (const name of inBrowser) {
      const shown = settings[name];
      if (!shown || shown.data) continue; // a list's default is the server's to choose
      const value = parameters().get(name) ?? "";
      const props = "checked" in shown ? { checked: ["1", "true"].includes(value) } : { value };
      if (areEqual(shown, { ...shown, ...props })) continue;
      Object.assign(shown, props);
      show(name, props);
    }
  }

  // ---- From the controls to the address

  // The value at a place along a slider.
  function stopAt(control, place) {
    const stops = settings[control]?.stops;
    return stops?.[Math.min(place, stops.length - 1)];
  }

  // What set off the running callback, as components' ids, properties and values.
  function triggers() {
    const matched = window.dash_clientside.callback_context.triggered.filter(({ prop_id }) => prop_id.startsWith("{"));
    return matched.map(({ prop_id, value }) => {
      const dot = prop_id.lastIndexOf(".");
      return { id: JSON.parse(prop_id.slice(0, dot)), property: prop_id.slice(dot + 1), value };
    });
  }

  // The number that was typed, or NaN. A comma is taken only where it can mean nothing but thousands.
  function numberIn(typed, { whole, percent }) {
    let text = String(typed).trim().replace("−", "-");
    if (whole && /^\d{1,3}(,\d{3})+$/.test(text)) text = text.replaceAll(",", "");
    if (percent && /^[\d.]+ ?%$/.test(text)) return Number(`${text.replace(/ ?%/, "")}e-2`);
    return text === "" ? NaN : Number(text);
  }

  function whyNot(value, { whole, percent, least, most }) {
    const isNumber = whole ? Number.isInteger(value) : Number.isFinite(value);
    if (isNumber && value >= (least ?? -Infinity) && value <= (most ?? Infinity)) return null;
    const noun = whole ? "a whole number" : "a number";
    if (percent) return "Give a number such as 0.6, or a percentage such as 60%.";
    if (least === null) return `Give ${noun} in the score's own units, such as 5 or 0.6.`;
    if (most === null) return `Give ${noun}, ${least.toLocaleString("en")} or more.`;
    return `Give ${noun} from ${least.toLocaleString("en")} to ${most.toLocaleString("en")}.`;
  }

  function numberTyped(name, typed) {
    const shown = settings[name];
    const goesBackToDefault = String(typed).trim() === "" && !(name in translations);
    const value = goesBackToDefault ? null : numberIn(typed, shown.number);
    const error = goesBackToDefault ? null : whyNot(value, shown.number);
    if (error !== (shown.error ?? null)) show(name, { error });
    shown.error = error;
    if (error) return;
    change(changesFor(name, value));
    if (goesBackToDefault) evenhand.askForSettings(); // the address may be as it was, and the box must fill again
  }

  function changesFor(name, value) {
    const shown = settings[name];
    if ("checked" in shown) {
      const off = shown.off ?? null;
      return { [name]: value ? "1" : off };
    }
    if (shown.declared) return { [name]: value === "" ? null : value };
    if (name in translations) return translations[name](value, settings);
    return { [name]: value };
  }

  function controlChanged(values, switches, drawing) {
    if (drawing !== settledDrawing) return; // a new page's controls are blank until they are shown its settings
    for (const { id, property, value } of triggers()) {
      const name = nameOf(id);
      const shown = settings[name];
      if (!shown || areEqual(shown[property], value)) continue;
      shown[property] = value;
      if (shown.number) {
        numberTyped(name, value);
      } else {
        change(changesFor(name, value));
      }
    }
  }

  // ---- The ticks of attributes, which a panel draws

  // The ticked attributes, in the order in which they were ticked.
  function ticked() {
    const boxes = [...document.querySelectorAll("input[data-order]:checked")];
    return boxes.sort((first, second) => first.dataset.order - second.dataset.order).map((box) => box.value);
  }

  document.addEventListener("change", ({ target }) => {
    if (!target.matches("input[data-order]")) return;
    target.dataset.order = Date.now();
    const names = ticked();
    change({ by: names.length ? names : "" }); // no `by` at all would mean the audit's own
  });
  translations.another_attribute = (name) => ({ by: [...new Set([...ticked(), name])] });

  // Tells the editor of bins and merges when an attribute's values may be others. Most changes leave them be.
  function groupingRules(query, before) {
    const now = new URLSearchParams(query);
    const rules = ["bin", "merge", "binary", "order"].flatMap((name) => now.getAll(name)).join("&");
    return rules === before ? window.dash_clientside.no_update : rules;
  }

  on("changed", showWhatTheBrowserKnows);
  on("opened", (page) => {
    controlIds = page.controlIds;
  });
  on("leaving", () => {
    settings = {};
  });

  window.dashMantineFunctions = {
    stopLabel: (place, { control }) => stopAt(control, place)?.toLocaleString("en", { maximumSignificantDigits: 8 }),
  };
  const shownBy = (name) => settings[name]?.value;
  Object.assign(evenhand, { controlChanged, groupingRules, showSettings, shownBy, stopAt });
})();
