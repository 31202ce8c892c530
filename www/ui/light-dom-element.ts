import { LitElement } from "lit";

/** An element with no shadow root, so that the page's styles apply inside it. */
export class LightElement extends LitElement {
  protected override createRenderRoot(): HTMLElement {
    return this;
  }
}
