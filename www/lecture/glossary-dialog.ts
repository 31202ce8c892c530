// The dialog of the glossary. It opens before its content has loaded, so that keys typed meanwhile do not reach the deck.
import { notify } from "../ui/toast.js";
import type { Glossary } from "./glossary/glossary.js";
import "./glossary-dialog.css";

export class GlossaryDialog {
  readonly #dialog = Object.assign(document.createElement("dialog"), {
    className: "look-up",
    ariaLabel: "Glossary, formulas and search",
  });
  #glossary: Promise<Glossary> | undefined;

  async open(): Promise<void> {
    if (!this.#dialog.isConnected) document.body.append(this.#dialog);
    this.#dialog.showModal();
    this.#glossary ??= import("./glossary/glossary.js").then(({ Glossary }) => new Glossary(this.#dialog));
    try {
      await (await this.#glossary).start();
    } catch (error) {
      this.close();
      notify(`The glossary could not be loaded (${error}). Reload the page to try again.`);
    }
  }

  close(): void {
    this.#dialog.close();
  }
}
