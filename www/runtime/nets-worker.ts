// A worker of the networks' module.
import * as nets from "./generated/nets.js";
import { serve } from "./worker-server.js";

serve(nets);
