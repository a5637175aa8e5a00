// Photos and films go from the camera to the vault through memory alone.

import { button, div, empty, fill, h, iconButton } from "../core/dom.js";
import { hidden } from "../core/events.js";
import { duration } from "../core/format.js";
import { underLease } from "../core/lease.js";
import { present } from "../parts/dialog.js";
import { pinned } from "../parts/places.js";
import { toast } from "../parts/toast.js";
import { upload } from "../parts/uploads.js";

/** A browser may move a larger recording to its disk, so it is saved and ends there. */
const filmLimit = 256 << 20;
const filmTypes = ["video/mp4;codecs=avc1", "video/webm"];

/** @param {string} folder @returns {Choice} */
export const cameraChoice = (folder) => ({
  label: "From the camera…",
  icon: "camera",
  run: async () => openCamera(await pinned(folder)),
});

/** @param {string} folder */
async function openCamera(folder) {
  const view = Object.assign(h("video", { autoplay: true, "aria-label": "Camera" }), {
    muted: true,
  });
  const [stage, controls] = [div("stage", view), div("shutters")];
  const header = h(
    "header",
    {},
    iconButton("close", "Close", () => dialog.close()),
  );
  /** @type {HTMLDialogElement} */
  const dialog = h(
    "dialog",
    { class: "viewer", "aria-label": "Camera" },
    div("main", header, stage, controls),
  );
  const signal = present(dialog, { isFleeting: true });

  /** @param {MediaStreamConstraints} wanted */
  async function open(wanted) {
    const stream = await navigator.mediaDevices.getUserMedia(wanted);
    if (signal.aborted) release(stream);
    signal.addEventListener("abort", () => release(stream));
    return stream;
  }

  /** @param {BlobPart[]} parts @param {string} ending */
  function keep(parts, ending) {
    const now = new Date();
    const stamp = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString();
    const name = `${stamp.slice(0, 19).replace("T", " ").replaceAll(":", ".")}.${ending}`;
    upload([{ file: new File(parts, name), folders: [], values: { folder } }]);
  }

  function shoot() {
    const canvas = h("canvas", { width: view.videoWidth, height: view.videoHeight });
    canvas.getContext("2d")?.drawImage(view, 0, 0);
    canvas.toBlob((picture) => picture && keep([picture], "jpg"), "image/jpeg", 0.92);
  }

  /** @param {MediaStream} camera */
  async function record(camera) {
    const sound = await open({ audio: true }).catch(() => new MediaStream());
    if (signal.aborted) return;
    if (!sound.active) toast("There is no microphone, so the video has no sound.");
    const mimeType = filmTypes.find((type) => MediaRecorder.isTypeSupported(type));
    const tracks = new MediaStream([...camera.getTracks(), ...sound.getTracks()]);
    const recorder = new MediaRecorder(tracks, { mimeType });
    const [began, parts] = [Date.now(), /** @type {Blob[]} */ ([])];
    const stop = button("Stop and save", () => recorder.stop(), { kind: "danger" });
    const clock = h("span", { role: "timer" }, "0:00");
    recorder.ondataavailable = ({ data }) => {
      parts.push(data);
      clock.textContent = duration(Date.now() - began);
      if (parts.reduce((sum, part) => sum + part.size, 0) > filmLimit) recorder.stop();
    };
    recorder.onstop = () => {
      release(sound);
      if (parts.some((part) => part.size > 0))
        keep(parts, mimeType?.includes("mp4") ? "mp4" : "webm");
      offer(camera);
    };
    recorder.start(1000);
    // Hiding the tab ends the recording, which is there to be stored only a moment later.
    const stopped = new Promise((resolve) => recorder.addEventListener("stop", resolve));
    hidden.on(() => underLease(() => stopped), signal);
    signal.addEventListener("abort", () => recorder.stop());
    fill(controls, clock, stop);
    stop.focus();
  }

  /** @param {MediaStream} camera */
  function offer(camera) {
    const photo = button("Take a photo", shoot, { icon: "camera", kind: "primary" });
    fill(
      controls,
      photo,
      button("Record a video", () => record(camera), { icon: "play" }),
    );
    photo.focus();
  }

  try {
    const camera = await open({ video: { width: { ideal: 3840 }, facingMode: "environment" } });
    view.addEventListener("loadeddata", () => offer(camera), { once: true });
    view.srcObject = camera;
  } catch {
    const advice = "Check that one is connected, and that the browser may use it on this page.";
    fill(stage, empty("camera", "No camera is available", advice));
  }
}

/** @param {MediaStream} stream */
function release(stream) {
  for (const track of stream.getTracks()) track.stop();
}
