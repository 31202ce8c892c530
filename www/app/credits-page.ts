// The page of credits and licences.
import { html, render, type TemplateResult } from "lit";
import { loadAsset } from "../runtime/load-asset.js";
import "./credits-page.css";

function notice(section: string): TemplateResult {
  const [title, ...lines] = section.split("\n");
  return html`<details ?open=${title === "Data"}><summary>${title}</summary><pre>${lines.join("\n").trim()}</pre></details>`;
}

export async function credits(): Promise<HTMLElement> {
  const text = EVENHAND_NOTICES ?? new TextDecoder().decode(await loadAsset("notices.txt"));
  const element = Object.assign(document.createElement("div"), { className: "credits" });
  render(
    html`<h1>Credits and licences</h1>
      <p>evenhand ${EVENHAND_VERSION} carries these data, libraries and fonts.</p>
      ${text
        .split(/^={80}\n/m)
        .slice(1)
        .map(notice)}`,
    element,
  );
  return element;
}
