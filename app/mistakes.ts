// Mistakes that tsc has to find. It fails if one of them passes. Nothing runs or serves this file.

import { address, call, isRefusal, listen, send } from "./core/server.js";
import { change } from "./parts/actions.js";
import { ask, working } from "./parts/dialog.js";
import { checkbox, password } from "./parts/fields.js";
import { proven } from "./parts/proof.js";

const [id, body] = ["id", new Blob()];

// @ts-expect-error There is no such call.
call("itme", { id });
// @ts-expect-error It is an upload.
call("qr");
// @ts-expect-error Every argument is missing.
call("item");
// @ts-expect-error One argument is missing.
change("revert", { id });
// @ts-expect-error An optional argument is misspelt.
call("item", { id, reveel: true });
// @ts-expect-error The same, in what is spread.
change("keep", { id, ...{ deviceonly: true } });
// @ts-expect-error It takes no argument.
call("sync", { id });
// @ts-expect-error It takes a number.
call("autoLock", { seconds: "soon" });
// @ts-expect-error It takes some proof.
call("unlock", {});

// @ts-expect-error The reply has no such member.
(await call("rotate", { password: "", new: "" })).problem;
// @ts-expect-error The reply may be null.
(await call("audit")).breached.length;
// @ts-expect-error The reply is a number.
(await working("", () => change("compact")))?.result.length;
// @ts-expect-error The reply is a list.
(await proven((proof) => call("history", { id, ...proof }))).title;
// @ts-expect-error Only some notices have a count.
listen("watch", ({ notices }) => notices.map((notice) => notice.count));
// @ts-expect-error There is no such kind.
isRefusal(null, "lockedFolder");

// @ts-expect-error There is no such upload.
send("file", { folder: "", list: 0 }, body);
// @ts-expect-error An optional argument is misspelt.
send("files", { folder: "", list: 0, fades: 0 }, body);
// @ts-expect-error The reply has no such member.
(await send("files", { folder: "", list: 0 }, body))[0]?.numbered;
// @ts-expect-error There is no such download.
address("picture", { id });
// @ts-expect-error Its argument is missing.
address("thumbnail");

const form = { title: "", action: "" };
const current = password("password", "");
const sometimes = Math.random() < 0.5;

// @ts-expect-error The form lacks an argument.
ask({ ...form, parts: [current], submit: (all) => call("setPIN", all) });
// @ts-expect-error The form has no parts.
ask({ ...form, submit: (all) => call("follow", all) });
// @ts-expect-error The form does not always have the argument.
ask({ ...form, parts: [sometimes && current], submit: (all) => call("follow", all) });
// @ts-expect-error A part's name is misspelt.
ask({ ...form, parts: [current, checkbox("fre", "")], submit: (all) => call("destroy", all) });
// @ts-expect-error The same, in a part that may be absent.
ask({ ...form, parts: [sometimes && checkbox("hrad", "")], submit: (all) => call("lock", all) });
// @ts-expect-error The part gives a flag.
ask({ ...form, parts: [checkbox("password", "")], submit: (all) => call("follow", all) });
