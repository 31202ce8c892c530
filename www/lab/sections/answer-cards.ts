// A row of answers, each one number and one short sentence. Choosing one shows what lies behind it.
import { html, nothing, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";

export interface Standing {
  text: string;
  tone?: "clear" | "within" | undefined;
}

export interface AnswerCard<Key extends string> {
  key: Key;
  name: string;
  asks?: string | undefined;
  figure: string;
  unit?: string | undefined;
  standings: Standing[];
  sentence: string;
  small?: string | undefined;
}

/** The cards are radio buttons, so the arrow keys move between them. A single card is not a choice. */
export function answerCards<Key extends string>(
  label: string,
  cards: AnswerCard<Key>[],
  chosen: Key | undefined,
  choose: (key: Key) => void,
): TemplateResult {
  const isChoice = cards.length > 1;
  const card = ({ key, name, asks, figure, unit, standings, sentence, small }: AnswerCard<Key>): TemplateResult => {
    const radio = html`<input type="radio" name=${label} aria-label=${name} .checked=${live(key === chosen)} @change=${() => choose(key)} />`;
    return html`<div class="answer ${isChoice ? "pickable" : ""} ${isChoice && key === chosen ? "chosen" : ""}" data-criterion=${key}>
      <div class="name">${isChoice ? radio : nothing}<b>${name}</b> ${asks ? html`<small>${asks}</small>` : nothing}</div>
      <div class="figure"><span><b>${figure}</b> ${unit}</span>
        ${standings.map(({ text, tone = "" }) => html`<span class="standing ${tone}">${text}</span> `)}</div>
      <p>${sentence}</p>
      <small>${small}</small>
    </div>`;
  };
  return html`<div class="answers" role=${isChoice ? "radiogroup" : "group"} aria-label=${label}>${cards.map(card)}</div>`;
}
