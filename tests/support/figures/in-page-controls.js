// Runs in the page: operates the current figure's controls, and reads what it shows.

/** A step is the name of a button, or a control's label with a value for it. */
export function inPageControls(overflowing) {
  const figure = () => document.querySelector("section.present [aria-busy]");
  const all = (selector, root = figure().shadowRoot) => [...root.querySelectorAll(selector)];
  const textOf = (element) => element?.textContent.replace(/\s+/g, " ").trim() ?? "";
  const plots = () => all("evenhand-plot");

  function controls() {
    const set = (input, value, type) => () => {
      input.value = value;
      input.dispatchEvent(new Event(type));
    };
    const ends = (input) => {
      const label = input.ariaLabel ?? textOf(input.closest("label").firstElementChild);
      return [input.min, input.max].map((end) => [`${label}: ${end}`, set(input, end, "input")]);
    };
    const options = (menu) =>
      [...menu.options].map((option) => [`${menu.ariaLabel}: ${option.text}`, set(menu, option.value, "change")]);
    const click = (element) => () => element.dispatchEvent(new MouseEvent("click"));
    return new Map([
      ...all("[type=range], [type=number]").flatMap(ends),
      ...all("select").flatMap(options),
      ...all("[type=radio]").map((radio) => [`${radio.name}: ${textOf(radio.parentElement)}`, click(radio)]),
      // An arrow's name leaves out its weight, which other controls change.
      ...all("[role=button]").map((arrow) => [arrow.ariaLabel.split(",")[0], click(arrow)]),
      ...all("button:enabled").map((button) => [button.ariaLabel ?? textOf(button), click(button)]),
    ]);
  }

  async function drawn(waits) {
    while (!(await figure().updateComplete) || (waits && figure().ariaBusy === "true"))
      await new Promise((resolve) => setTimeout(resolve));
    await Promise.all(plots().map((plot) => plot.updateComplete));
  }

  const read = () => ({
    state: figure().state,
    settings: Object.fromEntries(figure().save()),
    caption: textOf(all(".caption")[0]),
    stage: textOf(all(".stage")[0]),
    panel: all(".panel p").map(textOf),
    values: all("input, select").map((input) => (input.type === "radio" ? input.checked : input.value)),
    charts: plots().map(({ chart }) => [chart.title, chart.summary, ...chart.marks.flatMap(({ text }) => text || [])]),
    alerts: all("[role=alert]").map(textOf),
    presets: all(".presets button").map(textOf).slice(0, -1),
  });

  const isBroken = ({ x, y, x2 = [], y2 = [] }) => [x, y, x2, y2].some((values) => values.some(Number.isNaN));

  return {
    steps: () => [...controls().keys()],
    /** Takes the steps without a pause, and then waits for their result if `waits`. */
    async take(steps, waits) {
      for (const step of steps) {
        const act = controls().get(step);
        if (!act) throw new Error(`There is no control for “${step}”`);
        act();
        await drawn(false);
      }
      await drawn(waits);
      return read();
    },
    /** What the plots and the table hold. */
    drawing: () => ({
      marks: plots().flatMap(({ chart }) =>
        chart.marks.map(({ text, series, x, y, y2 = [] }) => ({
          name: text || series,
          x: [...x],
          y: [...y],
          y2: [...y2],
        })),
      ),
      axes: plots()
        .map(({ chart }) => chart.x.label)
        .join(),
      rows: all("table.data tbody tr").map(({ cells }) => [...cells].map(textOf)),
    }),
    flaws: () => [
      ...overflowing(figure().closest("section")),
      ...plots().flatMap(({ chart }) => (chart.marks.some(isBroken) ? `“${chart.title}” plots a NaN` : [])),
    ],
    /** Forgets the state and takes it again from its link, with no frame between, so that nothing is computed again. */
    async relink() {
      const link = String(figure().save());
      figure().restore(new URLSearchParams());
      figure().restore(new URLSearchParams(link));
      await drawn(false);
      return read();
    },
  };
}
