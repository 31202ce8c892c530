// The glossary's entries and the formula sheet, on a screen or on paper.
import { html, nothing, type TemplateResult } from "lit";
import { guard } from "lit/directives/guard.js";
import type { Formula, Source, Term } from "./extract-glossary.js";
import "./glossary-entries.css";

/** An element can have only one parent, and an entry is shown in several. */
export const copyOf = (element: Element): unknown => guard([element], () => [...element.cloneNode(true).childNodes]);

export const linkTo = ({ slide }: Source, text: unknown): TemplateResult => html`<a href="#/${slide}">${text}</a>`;

const termEntry = (term: Term): TemplateResult => html`<div>
  <dt>${linkTo(term, copyOf(term.name))} <small>${term.chapter.title}</small></dt>
  ${term.meaning.map((meaning) => html`<dd>${copyOf(meaning)}</dd>`)}
  ${term.also ? html`<dd class="also">Also: ${copyOf(term.also)}</dd>` : nothing}
</div>`;

const formulaEntry = (formula: Formula): TemplateResult => html`<div>
  <dt>${linkTo(formula, formula.name)} <small>${formula.chapter.title}</small></dt>
  <dd><figure>${copyOf(formula.figure)}</figure></dd>
</div>`;

export const termList = (terms: Term[]): TemplateResult => html`<dl class="entries terms">${terms.map(termEntry)}</dl>`;

export const formulaList = (formulas: Formula[]): TemplateResult =>
  html`<dl class="entries formulas">${formulas.map(formulaEntry)}</dl>`;
