// Every figure under every control and preset.
import { testFigures } from "../support/figures/suite.js";

await testFigures({ swept: () => true, captioned: () => false, isThorough: true });
