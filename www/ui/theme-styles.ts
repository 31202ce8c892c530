import { type CSSResult, unsafeCSS } from "lit";
import parts from "./theme/parts.css?inline";
import tokens from "./theme/tokens.css?inline";

/** The theme inside a shadow root, so that a figure looks the same in anyone's page. */
export const theme: CSSResult = unsafeCSS(tokens + parts);
