// Every page works without these. With them, no form reloads the page or loses what was typed.
import { restoreDrafts } from "./drafts.js";
import "./forms.js";
import "./inbox.js";

restoreDrafts(document);
