// From the site, the Hub or the reader's files into the store, and from the store into Python.

import { site } from "../site.js";
import { dropPieces } from "./arrived.js";
import { ModelError } from "./errors.js";
import { fromHub } from "./hub.js";
import { nameForFiles, offerOf, titleOf } from "./names.js";
import { zipAmong } from "./own_files.js";
import { fromBlobs, read } from "./reading.js";
import { fromSite } from "./shards.js";
import { allStored, remove, sizeOf, store } from "./store.js";

/**
 * @import { Lab } from "../lab.js"
 * @import { Job } from "./panel.js"
 */

const LARGEST_ZIP = 100e6;

/**
 * @param {Lab} lab
 * @param {string} name
 * @param {{allowance: number, isSizeKnown: boolean}} agreed
 * @param {Job} job
 */
export async function fetchModel(lab, name, agreed, job) {
  const offer = offerOf(name);
  try {
    const { step: { parameters }, files } = offer?.files
      ? { step: offer, files: await fromSite(name, offer.files, job) }
      : await read(lab, `pack ${name}`, fromHub(name, { ...agreed, ...job }), job.signal);
    if (!offer?.files) await dropPieces(name); // they are several times the size of what now needs room
    await store(
      { name, kind: "model", parameters: Number(parameters), files },
      !!offer?.files || lab.mayStore,
    );
    await dropPieces(name);
  } catch (error) {
    const isUseless = error instanceof ModelError && ["refused", "changed"].includes(error.code);
    if (isUseless || job.signal.aborted) await dropPieces(name);
    throw error;
  }
}

/**
 * @param {Lab} lab
 * @param {import("./names.js").Offer} offer
 * @param {Job} job
 */
export async function fetchTokenizer(
  lab,
  { name, files: shards, tokenizer_size: allowance, parameters },
  job,
) {
  const source = shards
    ? fromBlobs(
      await fromSite(name, { "tokenizer.json": shards["tokenizer.json"] }, job),
      () => {},
    )
    : fromHub(name, { allowance, isSizeKnown: true, ...job });
  /** @type {import("./reading.js").Source} */
  const onlyIt = (file, step) => file === "tokenizer.json" ? source(file, step) : Promise.resolve(null);
  const { files } = await read(lab, `tokenizer ${name}`, onlyIt, job.signal);
  await store(
    { name, kind: "tokenizer", parameters, files: { "tokenizer.json": files["tokenizer.json"] } },
    true,
  );
}

/**
 * @param {Lab} lab
 * @param {import("./own_files.js").OwnFiles} own
 * @param {Job} job
 * @param {string} [wanted] the name that a link has for them
 * @returns {Promise<string>} the model's name
 */
export async function takeFiles(lab, { folder, files: given }, job, wanted) {
  const zip = zipAmong({ folder, files: given });
  if (zip) return await adopt(lab, zip, wanted);
  const usable = Object.values(given).filter((file) => /\.(json|safetensors)$/.test(file.name));
  job.onSize(usable.reduce((sum, file) => sum + file.size, 0));
  const { step, files } = await read(lab, "pack", fromBlobs(given, job.onBytes), job.signal);
  const name = wanted ?? nameForFiles(folder, String(step.checksum).slice(0, 8));
  if (!name.endsWith(`~${step.checksum}`)) throw new ModelError("other-files");
  await store({ name, kind: "model", parameters: Number(step.parameters), files }, lab.mayStore);
  return name;
}

/**
 * A model that the training page saved. That page keeps such models.
 * @param {Lab} lab
 * @param {File} zip
 * @param {string} [wanted]
 */
async function adopt(lab, zip, wanted) {
  if (zip.size > LARGEST_ZIP) throw new ModelError("large-zip");
  const { answer, refusal } = await lab.call("adopt-model", "", new Uint8Array(await zip.arrayBuffer()));
  if (refusal) throw new ModelError("refused", refusal);
  if (wanted && answer !== wanted) throw new ModelError("other-files");
  return String(answer);
}

/**
 * Hand Python what is stored. A copy that cannot be read is removed, so that it can be fetched again.
 * @param {Lab} lab
 * @param {"open" | "tokenizer"} task
 * @param {import("./store.js").Stored} item
 * @param {Job} job
 */
export async function handOver(lab, task, item, job) {
  job.onSize(sizeOf(item));
  try {
    await read(lab, `${task} ${item.name}`, fromBlobs(item.files, job.onBytes), job.signal);
  } catch (error) {
    if (error instanceof ModelError && error.code !== "memory") await remove(item);
    throw error;
  }
}

/** What the site offers, and then any other model that is stored. */
export async function listModels() {
  const items = await allStored();
  const others = items.filter(({ name, kind }) => kind === "model" && !offerOf(name)).map((item) => (
    { name: item.name, title: titleOf(item.name), size: 0, tokenizer_size: 0, parameters: item.parameters }
  ));
  return [...site.models.offers, ...others].map((offer) => ({
    ...offer,
    files: undefined,
    has_model: items.some(({ name, kind }) => name === offer.name && kind === "model"),
    has_tokenizer: items.some(({ name }) => name === offer.name),
  }));
}
