// The entry for embed/<figure>.html: the pages' shell, with a Python that runs only when it is needed.

import { forwardControls } from "./controls.js";
import { root } from "./dom.js";
import { dragWeights } from "./dragging.js";
import { editWeights } from "./editor.js";
import { placeAnswers } from "./embed/answers.js";
import { talkToHost } from "./embed/host.js";
import { linkOut } from "./embed/links.js";
import { applyOptions } from "./embed/options.js";
import { runOnDemand } from "./embed/running.js";
import { handleKeys } from "./keyboard.js";
import { Lab } from "./lab.js";
import { lightOperands } from "./lights.js";
import { addTabStops } from "./paint.js";
import { playOnRequest } from "./player.js";
import { followTextField } from "./text_field.js";
import { retryOnNewBuild } from "./updates.js";

const lab = new Lab();
const options = new URLSearchParams(location.search);
applyOptions(document, options);
lab.on("painted", () => applyOptions(document, options));
const open = runOnDemand(lab);
followTextField(lab);
forwardControls(lab);
editWeights(lab);
dragWeights(lab);
playOnRequest(lab);
handleKeys(lab);
lightOperands(lab);
addTabStops(document.body);
linkOut(lab);
placeAnswers(lab);
talkToHost(lab, open);
retryOnNewBuild();
root.toggleAttribute("data-ready", true);
