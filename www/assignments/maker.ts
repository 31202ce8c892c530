// The assignment maker's page. Nothing of it goes in the link, since the seed would give the answers away.
import { html, LitElement, type TemplateResult } from "lit";
import type { Plant } from "../generated/types.js";
import { errorNote, field, inputValue, progressBar } from "../ui/controls.js";
import { download } from "../ui/download.js";
import { Job } from "../ui/job.js";
import { dataTable } from "../ui/tables.js";
import "../lab/lab.css";
import "./maker.css";
import { DASH, pValue } from "../views/format.js";
import { keysOf } from "../views/terms.js";
import { type ClassOptions, type Handout, keyCsv, kindsTicked, makeClass, PLANTS, tablesZip } from "./class.js";
import { readRoster } from "./roster.js";

function keyTable(handouts: Handout[]): TemplateResult {
  const rows = handouts.map(({ student, plant, column, group, answers }) => [
    student,
    PLANTS[plant],
    column ? `${column}: ${group}` : DASH,
    pValue(answers.gender.p),
    pValue(answers.region.p),
  ]);
  return dataTable({
    caption: "The answer key",
    header: ["Student", "Planted", "Where", "p for gender", "p for region"],
    rows,
  });
}

export class AssignmentMaker extends LitElement {
  #options: ClassOptions = {
    students: "30",
    seed: String(Math.floor(Math.random() * 1e9)),
    rows: "2000",
    plants: keysOf(PLANTS),
  };
  readonly #class = new Job<Handout[]>(this);

  protected override createRenderRoot(): HTMLElement {
    return this;
  }

  #change(changes: Partial<ClassOptions>): void {
    this.#options = { ...this.#options, ...changes };
    this.#class.forget();
  }

  #results(): unknown {
    const { value: handouts, running, cancelled, share, error } = this.#class;
    if (running) return progressBar("Making the tables", share, () => this.#class.cancel());
    const make = (): void => void this.#class.start((signal, report) => makeClass(this.#options, signal, report));
    if (!handouts || cancelled)
      return [html`<p><button class="primary" @click=${make}>Make the tables</button></p>`, errorNote(error)];
    const { seed, rows } = this.#options;
    const saveTables = (): void => download("tables.zip", new Blob([tablesZip(handouts)], { type: "application/zip" }));
    const saveKey = (): void =>
      download("answer-key.csv", new Blob([keyCsv(handouts, this.#options)], { type: "text/csv" }));
    return html`
      <div class="row">
        <button class="primary" @click=${saveTables}>Save the students’ tables</button>
        <button @click=${saveKey}>Save the answer key</button>
      </div>
      <p class="aside">
        The key has each table’s gaps, and the p of separation that the lab will show. By chance, about one unbiased
        column in twenty has p under 0.05.
      </p>
      <details>
        <summary>Show the key</summary>
        ${keyTable(handouts)}
        <p class="aside">Seed ${Number(seed)}, ${Number(rows)} rows. Kinds ticked: ${kindsTicked(this.#options)}.</p>
      </details>
    `;
  }

  override render(): TemplateResult {
    const { students, plants } = this.#options;
    const { reading, fault } = readRoster(students);
    const edit = (name: "students" | "seed" | "rows") => (event: Event) => this.#change({ [name]: inputValue(event) });
    // As an attribute, which gives only the first value: half a number, such as "1e", reads as empty.
    const number = (name: "seed" | "rows"): TemplateResult =>
      html`<input type="number" value=${this.#options[name]} @input=${edit(name)} />`;
    const roster = html`<textarea rows="4" .value=${students} @input=${edit("students")}></textarea>`;
    const checkbox = (plant: Plant): TemplateResult => {
      const toggle = (): void =>
        this.#change({ plants: keysOf(PLANTS).filter((other) => plants.includes(other) !== (other === plant)) });
      return html`<label><input type="checkbox" .checked=${plants.includes(plant)} @change=${toggle} /> ${PLANTS[plant]}</label>`;
    };
    return html`
      <h1>Make an assignment</h1>
      <p class="lede">A different synthetic table of loans for each student, with a planted bias or none, and a separate answer key.</p>
      <section class="results">
        <h2>Your class</h2>
        ${field("Students", roster, "How many, or a name on each line. Names never leave this tab.")}
        <p class="aside" role="status">${reading ?? fault}</p>
        <div class="fields wide">
          ${field("Seed", number("seed"), "Keep it secret. The same seed and settings make the same tables again.")}
          ${field("Rows in each table", number("rows"), "The fewer, the likelier it is that a planted bias is missed.")}
        </div>
        <div class="row checks" role="group" aria-label="Kinds of table"><b>Each student gets one of</b>${keysOf(PLANTS).map(checkbox)}</div>
      </section>
      <section class="results"><h2>Their tables</h2>${this.#results()}</section>
    `;
  }
}

customElements.define("evenhand-assignments", AssignmentMaker);
