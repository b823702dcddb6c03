// When a real model is fetched. Python may want any model, but only the reader's click starts a download.
//
// If an action wants one, the action is put aside and the page stays live with the model that it has.
// If the state itself names one, there is nothing to show: the page waits, with no Python.

import { hit, one, root } from "../dom.js";
import { Declined } from "../lab.js";
import { modelIn, withModel } from "../link_fields.js";
import { READER } from "../places.js";
import { site } from "../site.js";
import { isCancel, Larger } from "./errors.js";
import { fetchModel, handOver, listModels, takeFiles } from "./fetching.js";
import { FROM_FILES, isReal, offerOf, titleOf, TRAINED } from "./names.js";
import { zipAmong } from "./own_files.js";
import { Panel } from "./panel.js";
import { questionAbout, UNSEEN_BYTES } from "./question.js";
import { remove, stored } from "./store.js";
import { bringTokenizers } from "./tokenizers.js";
import { showText, withdrawPrediction } from "./waiting.js";

/**
 * @import { Action, Lab } from "../lab.js"
 * @import { Request } from "../messenger.js"
 * @import { OwnFiles } from "./own_files.js"
 *
 * @typedef {{name: string, action?: Action}} Asked with no action to put aside, the page waits
 */

/** It sends "change" when what is stored or asked about changes, and has the lab send "held-back". */
export class Bringer extends EventTarget {
  /** @type {Asked | null} what the panel asks about */
  asked = null;
  /** @type {{name: string, allowance: number, own?: OwnFiles} | null} */
  #consent = null;
  /** @type {Map<string, number>} */
  #sizes = new Map(site.models.offers.map(({ name, size }) => [name, size]));
  #panel = new Panel();
  #lastLive = "";
  #mayHoldSpare = false;
  #lab;
  #launch;

  /**
   * @param {Lab} lab
   * @param {() => Promise<void>} launch starts Python
   */
  constructor(lab, launch) {
    super();
    this.#lab = lab;
    this.#launch = launch;
    lab.suppliers.model = (name, request) => this.#supplyModel(name, request);
    bringTokenizers(lab, this.#panel, () => this.#changed());
    lab.suppliers.offers = () => this.#tellPython();
    lab.on("acted", (action) => this.#notice(action));
    lab.on("settled", () => {
      this.#consent = null; // it was for a model that needed no download
      this.#releaseSpare();
    });
    one("[data-action=load-model]").onclick = (event) => {
      event.stopPropagation(); // it is no action of Python's
      this.#accept();
    };
    one("#model-decline").onclick = () => this.#isWaiting ? this.#leave() : this.#ask(null);
    document.addEventListener("click", (event) => this.#agreeInFigure(event), { capture: true });
  }

  get #isWaiting() {
    return this.asked !== null && !this.asked.action;
  }

  /** Start Python, unless the state's model must be agreed to first. */
  async start() {
    if ((this.#isWaiting || isReal(modelIn(this.#lab.link))) && await this.holdsBack()) return;
    if (this.#isWaiting) this.#ask(null);
    if (!this.#lab.python && root.dataset.state !== "loading") await this.#launch();
  }

  async holdsBack() {
    const name = modelIn(this.#lab.link);
    if (this.#consent?.name === name) return false;
    if (this.#isWaiting && this.asked?.name === name) return true;
    if (!isReal(name)) return false;
    withdrawPrediction();
    if (await stored(name) || name !== modelIn(this.#lab.link)) return false;
    await this.#wait(name);
    return true;
  }

  /**
   * Switch to a model, on a click that stated its size.
   * @param {string} name
   * @param {number} allowance with 0, the Hub is only asked for the size
   */
  use(name, allowance) {
    this.#consent = { name, allowance };
    this.#lab.act({ do: "use-model", value: name });
  }

  /** @param {OwnFiles} own */
  async useFiles(own) {
    if ((zipAmong(own) ? TRAINED : FROM_FILES).test(this.asked?.name ?? "")) return this.#accept(own);
    if (this.#isWaiting) this.#lab.act({ do: "use-model", value: site.models.builtIn[0] });
    this.#ask(null);
    await this.#lab.act({ do: "refresh" });
    try {
      const name = await this.#panel.follow(
        "reading",
        own.folder,
        0,
        (job) => takeFiles(this.#lab, own, job),
      );
      await this.#changed();
      this.#lab.act({ do: "use-model", value: name });
    } catch (error) {
      this.#panel.report(own.folder, error);
    }
  }

  /** @param {import("./store.js").Stored} item */
  async remove(item) {
    await remove(item);
    await this.#changed();
    if (this.#lab.python) this.#lab.act({ do: "refresh" });
  }

  /**
   * @param {string} name
   * @param {Request} request
   */
  async #supplyModel(name, { link = "", action, place }) {
    if (!isReal(name) && !TRAINED.test(name)) throw new Declined();
    const opened = action?.do === "open-link" && !place ? action.value ?? "" : link;
    const isInState = modelIn(opened) === name;
    let failure;
    try {
      if (isInState && this.#consent?.name === name) {
        await this.#fetch(name);
        if (!isReal(name)) return;
      }
      const item = await stored(name);
      this.#mayHoldSpare = true;
      if (item) {
        // Two large models may not fit. If this one fails, the other comes back from the store.
        if (place === READER) await this.#lab.call("release-models", name);
        return await this.#panel.follow(
          "opening",
          titleOf(name),
          0,
          (job) => handOver(this.#lab, "open", item, job),
        );
      }
    } catch (error) {
      failure = error;
    }
    if (isInState) {
      this.#lab.stop();
      this.#lab.link = opened;
      showText(opened);
      await this.#wait(name, failure);
      throw new Declined(opened);
    }
    const putAside = action ?? { do: "refresh" };
    if (!failure && this.#consent?.name === name) this.#fetchThen(name, putAside);
    else await this.#ask({ name, action: putAside }, failure);
    if (failure && action) this.#lab.act({ do: "refresh" }); // Python may not have survived it
    throw new Declined();
  }

  /**
   * One consent is one download.
   * @param {string} name
   */
  async #fetch(name) {
    const { allowance = 0, own } = this.#consent ?? {};
    const [title, size] = [titleOf(name), this.#sizes.get(name) ?? 0];
    this.#consent = null;
    this.#ask(null);
    if (await stored(name)) return;
    this.#panel.cancel("downloading");
    const agreed = { allowance, isSizeKnown: size > 0 && allowance >= size };
    if (own) {
      await this.#panel.follow("reading", own.folder, 0, (job) => takeFiles(this.#lab, own, job, name));
    } else {
      await this.#panel.follow("downloading", title, size, (job) => fetchModel(this.#lab, name, agreed, job));
    }
    await this.#changed();
  }

  /**
   * @param {string} name
   * @param {Action} action
   */
  async #fetchThen(name, action) {
    try {
      await this.#fetch(name);
      this.#lab.act(action);
    } catch (error) {
      if (!isCancel(error)) await this.#ask({ name, action }, error);
    }
  }

  /** @param {OwnFiles} [own] */
  #accept(own) {
    if (!this.asked) return;
    const { name, action } = this.asked;
    this.#consent = { name, allowance: this.#sizes.get(name) ?? UNSEEN_BYTES, own };
    if (action) this.#fetchThen(name, action);
    else this.start();
  }

  /**
   * The worker draws the buttons in figures, so they can agree only to what the site itself offers.
   * @param {Event} event
   */
  #agreeInFigure(event) {
    const offer = offerOf(hit(event, "button:not([data-locked])")?.dataset.fetchModel ?? "");
    if (offer) this.#consent = { name: offer.name, allowance: offer.size };
  }

  /**
   * @param {Asked | null} asked
   * @param {unknown} [error]
   */
  async #ask(asked, error) {
    if (asked && error instanceof Larger) this.#sizes.set(asked.name, error.size);
    const failure = error instanceof Larger || isCancel(error) ? undefined : error;
    const view = asked &&
      await questionAbout(asked, this.#sizes.get(asked.name), modelIn(this.#earlier(asked.name)));
    const isNews = asked || this.asked;
    this.asked = asked;
    this.#panel.ask(view, failure);
    root.toggleAttribute("data-waiting", this.#isWaiting);
    if (failure && this.#isWaiting) root.dataset.state = "failed";
    if (isNews) this.dispatchEvent(new Event("change"));
  }

  /**
   * @param {string} name
   * @param {unknown} [error]
   */
  async #wait(name, error) {
    withdrawPrediction();
    root.dataset.state = "static";
    await this.#ask({ name }, error);
    this.#lab.dispatchEvent(new Event("held-back"));
  }

  /**
   * The state that the reader had before a link to this model, if any.
   * @param {string} name
   */
  #earlier(name) {
    return modelIn(this.#lastLive) === name ? "" : this.#lastLive;
  }

  #leave() {
    const link = this.#earlier(this.asked?.name ?? "");
    this.#lab.act({ do: link ? "open-link" : "use-model", value: link || modelIn("") });
  }

  /**
   * While the page waits, no Python can take it elsewhere, so the shell does.
   * @param {Action} action
   */
  #notice(action) {
    const lab = this.#lab;
    if (action.do !== "open-link" && action.do !== "use-model") return;
    if (action.do === "open-link") this.#panel.cancel("downloading");
    if (!this.#isWaiting) return void this.#ask(null);
    if (action.do === "open-link") {
      lab.waiting.splice(0, lab.waiting.length - 1).forEach(({ done }) => done(null));
    }
    lab.link = action.do === "open-link" ? action.value ?? "" : withModel(lab.link, action.value ?? "");
    if (action.do === "open-link") showText(lab.link);
    action.do = "refresh";
    this.start();
  }

  #releaseSpare() {
    if (this.#lab.place.name) return; // the reader's own model is still on the page
    const name = modelIn(this.#lab.link);
    const hasMoved = name !== modelIn(this.#lastLive);
    this.#lastLive = this.#lab.link;
    if (!hasMoved || !this.#mayHoldSpare) return;
    this.#mayHoldSpare = isReal(name);
    this.#lab.call("release-models", name).catch(() => {}); // a worker that has gone holds nothing
  }

  async #changed() {
    this.dispatchEvent(new Event("change"));
    if (this.#lab.python) await this.#tellPython();
  }

  async #tellPython() {
    await this.#lab.call("stock-offers", JSON.stringify(await listModels()));
  }
}
