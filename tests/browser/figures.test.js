// Every figure's caption, and the figures that answer at once away from their default state.
// tests/release/figures.test.js sweeps the rest.
import { isQuick } from "../support/figures/catalogue.js";
import { testFigures } from "../support/figures/suite.js";

await testFigures({ swept: isQuick, captioned: () => true, isThorough: false });
